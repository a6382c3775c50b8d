// The usual solution: a heap of pieces, largest first and leftmost on a tie.
// A piece's position is the total size to its left, which no cut changes.
// O(n log n) for each case.
#include <algorithm>
#include <iostream>
#include <vector>

struct Piece {
    int size;
    int position;

    bool operator<(const Piece& other) const {
        return size != other.size ? size < other.size : position > other.position;
    }
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);

    int n, k;
    while (std::cin >> n >> k) {
        std::vector<Piece> heap(k);
        heap.reserve(n);
        int total = 0;
        for (Piece& bar : heap) {
            std::cin >> bar.size;
            bar.position = total;
            total += bar.size;
        }
        std::make_heap(heap.begin(), heap.end());

        for (int pieces = k; pieces < n; ++pieces) {
            std::pop_heap(heap.begin(), heap.end());
            const Piece piece = heap.back();
            const int left = piece.size / 2;
            heap.back() = {left, piece.position};
            std::push_heap(heap.begin(), heap.end());
            heap.push_back({piece.size - left, piece.position + left});
            std::push_heap(heap.begin(), heap.end());
        }

        std::sort(heap.begin(), heap.end(),
                  [](const Piece& a, const Piece& b) { return a.position < b.position; });
        for (int i = 0; i < n; ++i) {
            std::cout << heap[i].size << (i + 1 < n ? ' ' : '\n');
        }
    }
}
