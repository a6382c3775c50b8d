#include <stdio.h>

int main(void) {
    static char block[1 << 16];
    for (int count = 0; count < 256; count++) fwrite(block, 1, sizeof block, stdout);
}
