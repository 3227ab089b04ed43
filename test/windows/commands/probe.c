/* A command for `ukemi run` that reports what has reached it. It writes UTF-8, a value a line. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static volatile LONG interrupts;

static void show(const wchar_t* text) {
  static char bytes[1 << 17];
  WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, bytes, sizeof bytes, NULL, NULL);
  printf("%s\n", bytes);
}

static BOOL WINAPI count_interrupt(DWORD event) {
  InterlockedIncrement(&interrupts);
  return event == CTRL_C_EVENT;
}

/* Writes its id into the file, and stays until that is removed. */
static void stay(const wchar_t* path) {
  FILE* file = _wfopen(path, L"wb");
  fprintf(file, "%lu\n", GetCurrentProcessId());
  fclose(file);
  for (int tick = 0; tick < 3000 && _waccess(path, 0) == 0; ++tick) Sleep(20);
}

int wmain(int count, wchar_t** words) {
  const wchar_t* verb = words[1];
  _setmode(1, _O_BINARY);
  if (!wcscmp(verb, L"words")) {
    for (int i = 2; i < count; ++i) show(words[i]);
  } else if (!wcscmp(verb, L"variables")) {
    for (int i = 2; i < count; ++i) show(_wgetenv(words[i]));
  } else if (!wcscmp(verb, L"exit")) {
    ExitProcess(wcstoul(words[2], NULL, 0));
  } else if (!wcscmp(verb, L"stay")) {
    stay(words[2]);
  } else if (!wcscmp(verb, L"hold")) { /* As torch's FileBaton does. */
    if (_wopen(words[2], _O_CREAT | _O_EXCL, 0777) < 0) return 1;
    stay(words[3]);
  } else if (!wcscmp(verb, L"leave")) { /* Starts a command line, and does not wait for it. */
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION started;
    return !CreateProcessW(NULL, words[2], NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                           &startup, &started);
  } else if (!wcscmp(verb, L"kill")) {
    return !TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, _wtoi(words[2])), 9);
  } else if (!wcscmp(verb, L"ends")) { /* Within that many milliseconds. */
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, _wtoi(words[2]));
    return process && WaitForSingleObject(process, _wtoi(words[3])) != WAIT_OBJECT_0;
  } else if (!wcscmp(verb, L"interruptible")) { /* Takes its time to clean up after a Ctrl-C. */
    SetConsoleCtrlHandler(count_interrupt, TRUE);
    fclose(_wfopen(words[2], L"wb"));
    for (int tick = 0; tick < 3000 && !interrupts; ++tick) Sleep(20);
    Sleep(300);
    return 40 + interrupts;
  }
  return 0;
}
