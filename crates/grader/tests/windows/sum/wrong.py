print(5, "c")
