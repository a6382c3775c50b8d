// Answers each guess at the number in the input with <, > or =. It allows seven guesses.
#include <stdio.h>

int main(int count, char **words) {
    int secret, guess;
    if (count < 2 || fscanf(fopen(words[1], "r"), "%d", &secret) != 1) return 3;
    for (int turn = 0; turn < 7 && scanf("%d", &guess) == 1; turn++) {
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    return 1;
}
