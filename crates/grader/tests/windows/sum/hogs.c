// Takes 300 MiB, and stays for a while, since Wine measures only a live process.
#include <stdio.h>
#include <windows.h>

int main(void) {
    volatile char *memory = malloc(300 << 20);
    for (int at = 0; at < 300 << 20; at += 4096) memory[at] = 1;
    Sleep(2000);
    puts("5 č");
}
