// Hands the rest of its command line to the host's /bin/sh, so that the scenarios written for
// Linux can be played under Wine. The shell's output passes through a file.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

typedef LONG(WINAPI* Spawn)(char* const words[], int wait);
typedef char* (*HostName)(const wchar_t* path);

int main(void) {
  static char line[1 << 17];
  WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, sizeof line, NULL, NULL);
  wchar_t folder[MAX_PATH], output[MAX_PATH];
  GetTempPathW(MAX_PATH, folder);
  GetTempFileNameW(folder, L"sh", 0, output);

  Spawn spawn = (Spawn)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
  HostName host = (HostName)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
  char* words[] = {"/bin/sh",    "-c", "exec >\"$0\" 2>&1; eval \"${1#sh}\"",
                   host(output), line, NULL};
  LONG code = spawn(words, 1);

  FILE* file = _wfopen(output, L"rbD");
  _setmode(1, _O_BINARY);
  for (size_t size; (size = fread(line, 1, sizeof line, file));) fwrite(line, 1, size, stdout);
  return code;
}
