// A stand-in for MSVC's cl.exe and link.exe, which cannot be had here. It takes its name and its
// version from its path, logs each call, replays a recorded message if it is told to, and otherwise
// hands the work to the real clang-cl or lld-link inside FAKE_ZIG. As vswhere.exe it prints
// FAKE_INSTALLATION, since the real one asks a component of Visual Studio's installer.
//
// FAKE_LOG     a folder that gets a file for each call: path, arguments and environment, in UTF-16
// FAKE_REPLAY  a file whose content is printed, with FAKE_CODE (2) as the exit code,
// FAKE_WHEN    for calls whose command line holds this text,
// FAKE_UNLESS  and not this;
// FAKE_ONCE    if set, the file is removed once it has been printed
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

enum { kLongest = 32768 };

static const wchar_t* setting(const wchar_t* name) {
  const wchar_t* const value = _wgetenv(name);
  return value ? value : L"";
}

static const wchar_t* own_arguments(void) {
  const wchar_t* line = GetCommandLineW();
  for (int quoted = 0; *line && (quoted || *line != L' '); ++line) quoted ^= *line == L'"';
  return line;
}

// Those, and the content of the response file in which nvcc passes most of them.
static const wchar_t* all_arguments(void) {
  static wchar_t text[kLongest], name[1024];
  if (*text) return text;
  wcscpy(text, own_arguments());
  const wchar_t* const at = wcschr(text, L'@');
  FILE* const file = at && swscanf(at, L"@\"%1023l[^\"]", name) == 1 ? _wfopen(name, L"rb") : NULL;
  if (!file) return text;
  size_t end = wcslen(text);
  for (int c; end + 1 < kLongest && (c = fgetc(file)) != EOF;) {
    if (c != 0 && c < 0x80) text[end++] = (wchar_t)c;
  }
  fclose(file);
  return text;
}

static void log_call(const wchar_t* self) {
  wchar_t path[1024];
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  swprintf(path, 1024, L"%ls\\%08lx%08lx-%lu", setting(L"FAKE_LOG"), now.dwHighDateTime,
           now.dwLowDateTime, GetCurrentProcessId());
  FILE* const log = _wfopen(path, L"wb");
  if (!log) return;
  fwrite(self, 2, wcslen(self) + 1, log);
  fwrite(all_arguments(), 2, wcslen(all_arguments()) + 1, log);
  for (wchar_t** entry = _wenviron; *entry; ++entry) fwrite(*entry, 2, wcslen(*entry) + 1, log);
  fclose(log);
}

static int replay(void) {
  const wchar_t* const cure = setting(L"FAKE_UNLESS");
  const wchar_t* const line = all_arguments();
  if (!wcsstr(line, setting(L"FAKE_WHEN")) || (*cure && wcsstr(line, cure))) return 0;
  FILE* const message = _wfopen(setting(L"FAKE_REPLAY"), L"rb");
  if (!message) return 0;
  for (int c; (c = fgetc(message)) != EOF;) putchar(c);
  fclose(message);
  if (*setting(L"FAKE_ONCE")) _wremove(setting(L"FAKE_REPLAY"));
  return 1;
}

// What cl and link do about a path beyond MAX_PATH, and cl about a TMP that is no folder.
static int refuse(int links, wchar_t** words) {
  if (!links && GetFileAttributesW(setting(L"TMP")) == INVALID_FILE_ATTRIBUTES) {
    puts(
        "cl : Command line error D8037 : cannot create temporary il file; clean temp directory "
        "of old il files");
    return 2;
  }
  for (; *words; ++words) {
    const wchar_t* path = links && **words != L'/' ? *words : NULL;
    if (!wcsncmp(*words, L"/Fo", 3)) path = *words + 3;
    if (!wcsncmp(*words, L"/out:", 5)) path = *words + 5;
    if (!path || GetFullPathNameW(path, 0, NULL, NULL) <= MAX_PATH) continue;
    if (links) {
      printf("LINK : fatal error LNK1104: cannot open file '%ls'\n", path);
      return 1104;
    }
    puts("k.cpp : fatal error C1083: Cannot open compiler generated file: '': Invalid argument");
    return 1;
  }
  return 0;
}

int wmain(int count, wchar_t** words) {
  static wchar_t self[kLongest], line[kLongest];
  GetModuleFileNameW(NULL, self, kLongest);
  if (wcsstr(self, L"vswhere.exe")) return printf("%ls\n", setting(L"FAKE_INSTALLATION")) < 0;
  const int links = wcsstr(self, L"link.exe") != NULL;
  const int minor = _wtoi(wcsstr(self, L"MSVC\\14.") + 8);
  log_call(self);
  if (count == 1) {
    fprintf(stderr, "Stand-in for a C/C++ Optimizing Compiler Version 19.%d.0 for x64\n", minor);
    return 0;
  }
  if (replay()) return *setting(L"FAKE_CODE") ? (int)wcstoul(setting(L"FAKE_CODE"), NULL, 0) : 2;
  const int refusal = refuse(links, words + 1);
  if (refusal) return refusal;

  // nvcc must not see that it is clang, and clang must not seek headers beside us.
  wchar_t tool[256] = L"lld-link";
  if (!links) {
    swprintf(tool, 256,
             L"clang --driver-mode=cl -w -fms-compatibility-version=19.%d -U__clang__ "
             L"-U__clang_major__ -U__clang_minor__ -U__clang_patchlevel__ "
             L"-Xclang -fuse-line-directives -Xclang -femit-all-decls %ls",
             minor, *setting(L"INCLUDE") ? L"" : L"/X");
  }
  swprintf(line, kLongest, L"\"%ls\" %ls%ls", setting(L"FAKE_ZIG"), tool, own_arguments());
  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return 99;
  DWORD code = 99;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}
