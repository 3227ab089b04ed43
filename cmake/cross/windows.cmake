# Builds for 64-bit Windows with Debian's mingw-w64. Its posix flavour is the one with std::mutex.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# GNU ld takes minutes over the many sections of C++ objects for Windows, and LLD a second. Debian's
# GCC runs no other linker, so Clang makes the call, with GCC's libraries.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
get_filename_component(libraries ${libgcc} DIRECTORY)
set(UKEMI_LINK_DRIVER "clang++ --target=x86_64-w64-mingw32 -fuse-ld=lld -pthread -L${libraries}")
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
