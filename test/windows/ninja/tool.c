// What the tests' commands do, without a shell: tool VERB [ARGUMENT...] [VERB [ARGUMENT...]]...
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { kPatience = 60000, kPause = 10 };

static wchar_t** next;
static HANDLE semaphore;

static void require(int fine) {
  if (fine) return;
  printf("tool: error %lu after %ls\n", GetLastError(), next[-1]);
  exit(99);
}

static int is(const wchar_t* verb) { return !wcscmp(*next, verb) && ++next; }
static DWORD number(void) { return wcstoul(*next++, NULL, 0); }

static const char* utf8(const wchar_t* text) {
  static char bytes[1 << 17];
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
  return bytes;
}

static FILE* open_next(const wchar_t* mode) {
  FILE* file = _wfopen(*next++, mode);
  require(file != NULL);
  return file;
}

static void pour(FILE* from, FILE* to) {
  static char block[1 << 16];
  for (size_t size; (size = fread(block, 1, sizeof block, from));) fwrite(block, 1, size, to);
  fclose(from);
}

static void await(const wchar_t* path) {
  for (int waited = 0; GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES; waited += kPause) {
    require(waited < kPatience);
    Sleep(kPause);
  }
}

// The child inherits the standard streams.
static HANDLE start(wchar_t* line) {
  STARTUPINFOW startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  require(CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child));
  return child.hProcess;
}

// The console's rows, down to the cursor's.
static void save_screen(FILE* to) {
  HANDLE screen = CreateFileW(L"CONOUT$", GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
  CONSOLE_SCREEN_BUFFER_INFO info;
  require(GetConsoleScreenBufferInfo(screen, &info));
  for (COORD at = {0, 0}; at.Y <= info.dwCursorPosition.Y; ++at.Y) {
    wchar_t row[512] = {0};
    DWORD size;
    require(ReadConsoleOutputCharacterW(screen, row, (DWORD)info.dwSize.X, at, &size));
    fprintf(to, "%s\n", utf8(row));
  }
}

// As the console delivers Ctrl-C and Ctrl-Break. Wine 8's own call cannot send the second.
static void send_event(void) {
  HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, number());
  void* routine = GetProcAddress(GetModuleHandleA("kernelbase"), "CtrlRoutine");
  require(CreateRemoteThread(process, NULL, 0, routine, (void*)(size_t)number(), 0, NULL) != NULL);
}

static int files(void) {
  FILE *from, *to = NULL;
  if (is(L"cat")) {
    pour(open_next(L"rb"), stdout);
  } else if (is(L"stdin")) {
    pour(stdin, stdout);
  } else if (is(L"copy")) {
    from = open_next(L"rb");
    pour(from, to = open_next(L"wb"));
  } else if (is(L"write")) {
    fputs("made", to = open_next(L"wb"));
  } else if (is(L"pid")) {
    fprintf(to = open_next(L"wb"), "%lu\n", GetCurrentProcessId());
  } else if (is(L"screen")) {
    save_screen(to = open_next(L"wb"));
  } else if (is(L"await")) {
    await(*next++);
  } else {
    return 0;
  }
  if (to) fclose(to);
  return 1;
}

static int text(void) {
  if (is(L"say")) {
    printf("%s\r\n", utf8(*next++));
  } else if (is(L"complain")) {
    fprintf(stderr, "%s\r\n", utf8(*next++));
  } else if (is(L"env")) {
    const wchar_t* value = _wgetenv(*next++);
    printf("%s\r\n", value ? utf8(value) : "unset");
  } else if (is(L"arguments")) {
    while (*next) printf("<%s>", utf8(*next++));
  } else if (is(L"line")) {
    printf("<%s>", utf8(GetCommandLineW()));
    while (*next) ++next;
  } else if (is(L"ignore")) {
    while (*next) ++next;
  } else {
    return 0;
  }
  return 1;
}

static int processes(void) {
  if (is(L"exit")) {
    ExitProcess(number());
  } else if (is(L"crash")) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
  } else if (is(L"start")) {
    start(*next++);
  } else if (is(L"call")) {
    WaitForSingleObject(start(*next++), INFINITE);
  } else if (is(L"kill")) {
    require(TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, number()), 1));
  } else if (is(L"outlive")) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, number());
    require(!process || WaitForSingleObject(process, kPatience / 4) == WAIT_OBJECT_0);
  } else if (is(L"event")) {
    send_event();
  } else if (is(L"hold")) {
    size_t size = (size_t)number() << 20;
    memset(VirtualAlloc(NULL, size, MEM_COMMIT, PAGE_READWRITE), 1, size);
  } else {
    return 0;
  }
  return 1;
}

static int tokens(void) {
  if (is(L"semaphore")) {
    require((semaphore = CreateSemaphoreW(NULL, 0, 100, *next++)) != NULL);
  } else if (is(L"give")) {
    require(ReleaseSemaphore(semaphore, (LONG)number(), NULL));
  } else if (is(L"take")) {
    int count = 0;
    while (WaitForSingleObject(semaphore, 0) == WAIT_OBJECT_0) ++count;
    printf("%d", count);
  } else {
    return 0;
  }
  return 1;
}

// As Windows ends a program on Ctrl-C. Wine's exit code would be 0.
static BOOL WINAPI end_by_event(DWORD event) {
  if (event <= CTRL_BREAK_EVENT) ExitProcess(STATUS_CONTROL_C_EXIT);
  return FALSE;
}

int wmain(int count, wchar_t** words) {
  SetConsoleCtrlHandler(end_by_event, TRUE);
  for (int stream = 0; stream < 3; ++stream) _setmode(stream, _O_BINARY);
  for (next = words + 1; next < words + count; fflush(NULL)) {
    require(files() || text() || processes() || tokens());
  }
  return 0;
}
