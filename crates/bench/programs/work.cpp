// Reads two numbers: how many MiB of memory to touch, and how many million steps to
// compute.
#include <iostream>
#include <vector>

int main() {
    long long mib, millions;
    std::cin >> mib >> millions;
    std::vector<char> held(mib << 20, 1);
    volatile unsigned long long state = held.size();
    unsigned long long x = state;
    for (long long i = 0; i < millions * 1000000; i++) x = (x ^ x >> 7) * 6364136223846793005 + 1;
    state = x + (mib ? held[x % held.size()] : 0);
    std::cout << "done\n";
}
