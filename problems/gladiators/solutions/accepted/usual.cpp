// The usual solution: sort the living in every round, and once two or three are
// left, skip the rounds in which their order holds.
#include <algorithm>
#include <iostream>
#include <vector>

using Row = std::vector<long long>;

void sort_living(Row& row) {
    std::sort(row.begin(), row.end());
    row.erase(row.begin(), std::upper_bound(row.begin(), row.end(), 0));
}

void fight(Row& row) {
    for (std::size_t i = 1; i < row.size(); ++i) {
        row[i] -= row[i - 1];
    }
}

// Plays up to `limit` rounds that keep two or three gladiators in order, and
// returns how many.
long long skip(Row& row, long long limit) {
    const long long a = row[0], b = row[1];
    long long rounds = std::min(limit, b / a - 1);
    if (row.size() == 3) {
        const auto third = [&](__int128 t) { return row[2] - t * b + a * t * (t + 1) / 2; };
        long long low = 0;
        while (low < rounds) {
            const long long middle = (low + rounds + 1) / 2;
            if (third(middle) >= b - middle * a) {
                low = middle;
            } else {
                rounds = middle - 1;
            }
        }
        row[2] = static_cast<long long>(third(rounds));
    }
    row[1] = b - rounds * a;
    return rounds;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);

    std::size_t n;
    long long rounds;
    std::cin >> n >> rounds;
    Row row(n);
    for (long long& vitality : row) {
        std::cin >> vitality;
    }

    for (; rounds > 0; --rounds) {
        sort_living(row);
        if (row.size() < 2) {
            break;
        }
        if (row.size() <= 3) {
            rounds -= skip(row, rounds - 1);
        }
        fight(row);
    }

    row.insert(row.begin(), n - row.size(), 0);
    for (std::size_t i = 0; i < n; ++i) {
        std::cout << row[i] << (i + 1 < n ? ' ' : '\n');
    }
}
