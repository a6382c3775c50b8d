// Reads a size in megabytes and a layout. Prints that many megabytes of numbers in that
// layout, as fast as the reader takes them.
#include <cstdio>
#include <iostream>
#include <string>

int main() {
    int megabytes;
    std::string way, block;
    std::cin >> megabytes >> way;
    const char *gap = way == "spaces" ? " " : way == "crlf" ? "\r\n" : "\n";
    for (int i = 0; i < 14520; i++)
        block += std::to_string((way == "reordered" ? 14519 - i : i) * 7919 % 1000000) + gap;
    for (int left = megabytes * 10; left > 0; left--) {
        if (left == 1 && way == "wrong") block[block.size() - 2] = 'x';
        std::fwrite(block.data(), 1, block.size(), stdout);
    }
}
