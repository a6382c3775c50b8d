// Starts a child, which makes the file `started` and, five seconds later, `survived`. Drive C is a
// folder that the test makes.
#include <stdio.h>
#include <windows.h>

int main(int count, char **words) {
    if (count > 1) {
        fclose(fopen("C:/started", "w"));
        Sleep(5000);
        return fclose(fopen("C:/survived", "w"));
    }
    wchar_t self[MAX_PATH], line[] = L"program child";
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, self, MAX_PATH);
    if (!CreateProcessW(self, line, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &startup, &child)) return 1;
    for (int turn = 0; turn < 1000 && !fopen("C:/started", "r"); turn++) Sleep(10);
    puts("5 č");
}
