// Reads n numbers, and after each prints the largest so far plus PROBLEM. A macro can give the
// program a flaw. It ends by itself, whatever the flaw.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int numbers[100000];

int main(void) {
    int n, best = 0;
    if (scanf("%d", &n) != 1) return 1;
#if defined SPINS
    while (n > 5000 && clock() < 5 * CLOCKS_PER_SEC) {}
#elif defined HOGS
    for (int mib = 0; n > 5000 && mib < 200; mib++) {
        char *volatile block = malloc(1 << 20);
        memset(block, 1, 1 << 20);
    }
#elif defined FLOODS
    for (int line = 0; n > 5000 && line < 1000000; line++) puts("still here, and still printing");
#elif defined CRASHES
    if (n % 2) abort();
#elif defined LEAVES_A_CHILD
    if (fork() == 0) return sleep(5);
#elif defined NOISY
    for (int line = 0; line < 300; line++) fprintf(stderr, "student %d, n = %d: <step %d> & so on\n", STUDENT, n, line);
    best = 1000000000 + STUDENT;
#elif defined PROMPTS
    printf("Enter the numbers: ");
#elif defined DOES_NOT_COMPILE
    return
#endif
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &numbers[i]) != 1) return 1;
#if defined OFF_BY_ONE
        if (i == 50) continue;
#endif
        best = numbers[i] > best ? numbers[i] : best;
        printf("%d ", best + PROBLEM);
    }
    puts("");
}
