// Starts a program as a parent on Windows would: launch RECORD [NAME=[VALUE]...] -- LINE.
// Wine itself overrides some variables, quotes the line and keeps 8 bits of the exit code.
// RECORD gets a line with the process id, and then one with the exit code.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static BOOL WINAPI leave_to_child(DWORD event) { return event <= CTRL_BREAK_EVENT; }

int wmain(int count, wchar_t** words) {
  FILE* record = _wfopen(words[1], L"wbN");
  for (int i = 2; i < count - 2; ++i) {
    wchar_t* value = wcschr(words[i], L'=');
    *value++ = 0;
    SetEnvironmentVariableW(words[i], *value ? value : NULL);
  }
  SetConsoleCtrlHandler(NULL, FALSE);
  SetConsoleCtrlHandler(leave_to_child, TRUE);

  STARTUPINFOW startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, words[count - 1], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
    fprintf(stderr, "launch: error %lu\n", GetLastError());
    return 127;
  }
  fprintf(record, "%lu\n", child.dwProcessId);
  fflush(record);

  DWORD code;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  fprintf(record, "%lu\n", code);
  return (int)code;
}
