// The usual solution: a deque of the envelopes that may still become a window's
// maximum, in falling order of amount. O(n) for each case.
#include <cstdint>
#include <deque>
#include <iostream>

struct Envelope {
    int index;
    std::uint64_t amount;
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);

    int n, k;
    while (std::cin >> n >> k && n != 0) {
        std::deque<Envelope> candidates;
        for (int i = 0; i < n; ++i) {
            std::uint64_t amount;
            std::cin >> amount;
            while (!candidates.empty() && candidates.back().amount <= amount) {
                candidates.pop_back();
            }
            candidates.push_back({i, amount});
            if (candidates.front().index <= i - k) {
                candidates.pop_front();
            }
            if (i + 1 >= k) {
                std::cout << candidates.front().amount << (i + 1 < n ? ' ' : '\n');
            }
        }
    }
}
