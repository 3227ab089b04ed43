// A stand-in for a compiler whose memory is exact: `NAME -c MEGABYTES -o OUTPUT` takes that much in
// a child, holds it until the file OUTPUT.go exists, and logs its start and end to `events`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void note(const char* event, const char* output) {
  FILE* events = fopen("events", "a");
  fprintf(events, "%s %s\n", event, output);
  fclose(events);
}

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const char* output = argv[4];
  if (fork() != 0) {
    int status = 0;
    wait(&status);
    return status != 0;
  }
  note("start", output);
  FILE* file = fopen(output, "a");
  fputs("begun,", file);
  fflush(file);
  for (int megabytes = atoi(argv[2]); megabytes > 0; --megabytes) {
    memset(malloc(1 << 20), 1, 1 << 20);
    usleep(1000);
  }
  note("full", output);
  char gate[256];
  snprintf(gate, sizeof gate, "%s.go", output);
  while (access(gate, F_OK) != 0) usleep(10000);
  fputs("whole", file);
  note("end", output);
  return 0;
}
