#include <bits/stdc++.h>

// On Windows, these are one file.
#include "Letter.h"
#include "letter.h"

int main() {
    int a, b;
    std::cin >> a >> b;
    std::cout << a + b << " " LETTER "\n";
}
