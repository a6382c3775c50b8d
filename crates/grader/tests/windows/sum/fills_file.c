#include <stdio.h>

int main(void) {
    static char block[1 << 16];
    FILE *file = fopen("large", "wb");
    for (int count = 0; count < 256; count++) fwrite(block, 1, sizeof block, file);
    puts("5 č");
}
