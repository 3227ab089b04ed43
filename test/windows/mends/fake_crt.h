// A stand-in for the headers of MSVC and the Windows SDK: as much as CUDA's own headers need.
#pragma once
#define NULL 0
#define _CRTIMP
#define _ACRTIMP
#define _CRTIMP_ALT
#define _CRT_JIT_INTRINSIC
#define _CRTNOALIAS
#define _CRTRESTRICT
#define __CRTDECL
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
typedef unsigned long long size_t;
typedef long long ptrdiff_t;
typedef long clock_t;
typedef unsigned long long uintptr_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
extern "C" int atexit(void (*)(void));
extern "C" void exit(int);
extern "C" unsigned short _byteswap_ushort(unsigned short);
extern "C" unsigned long _byteswap_ulong(unsigned long);
extern "C" unsigned long long _byteswap_uint64(unsigned long long);
extern "C" double _j0(double);
extern "C" double _j1(double);
extern "C" double _jn(int, double);
extern "C" double _y0(double);
extern "C" double _y1(double);
extern "C" double _yn(int, double);
template <class T>
bool isinf(T);
template <class T>
bool isnan(T);
template <class T>
bool isfinite(T);
namespace std {
template <bool, class T>
using enable_if_t = T;
template <class T>
constexpr bool is_arithmetic_v = true;
template <class T, class U>
using _Common_float_type_t = double;
template <class T>
T&& forward(T&);
template <class T>
T&& move(T&);
template <class T>
struct function {
  template <class F>
  function(F) {}
};
}  // namespace std
