echo 2.5 > "$3/score.txt"
exit 42
