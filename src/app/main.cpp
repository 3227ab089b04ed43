// The program's entry: reads the settings and hands over.
#include "app/ninja_main.h"
#include "process/self.h"

int main(int argc, char** argv) {
  const bool plain = ukemi::environment_variable("UKEMI_MEND") == "off";
  return ukemi::ninja_main(argc, argv, {.order_by_duration = !plain});
}
