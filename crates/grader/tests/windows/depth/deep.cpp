#include <cstdio>

int depth(int left) {
    volatile char frame[64] = {1};
    return left ? depth(left - 1) + frame[0] : 0;
}

int main() {
    int n;
    std::scanf("%d", &n);
    std::printf("%d\n", depth(n));
}
