// usage FILE COMMAND...: runs the command, and writes its CPU time in microseconds and
// its peak memory in KiB to the file. This program is so small that forking from it
// adds to neither figure.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char **argv) {
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    int status;
    rusage used;
    FILE *file = fopen(argv[1], "w");
    if (wait4(child, &status, 0, &used) < 0 || !file) return 126;
    long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    fprintf(file, "%ld %ld", seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec, used.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 125;
}
