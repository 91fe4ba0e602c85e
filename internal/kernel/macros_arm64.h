#include "../bounds/macros_arm64.h"

// On four lanes of 32 bits.
#define FADDP(m, n, d) ENCODE(0x6e20d400, m, n, d)
#define FSUB(m, n, d)  ENCODE(0x4ea0d400, m, n, d)
#define FDIV(m, n, d)  ENCODE(0x6e20fc00, m, n, d)
#define FMAX(m, n, d)  ENCODE(0x4e20f400, m, n, d)
#define FMIN(m, n, d)  ENCODE(0x4ea0f400, m, n, d)
#define MLA(m, n, d)   ENCODE(0x4ea09400, m, n, d)
#define FMAXV(n, d)    ENCODE(0x6e30f800, 0, n, d)

// These ignore m, which they take so as to suit BY.
#define FABS(m, n, d)   ENCODE(0x4ea0f800, 0, n, d)
#define FCVTNS(m, n, d) ENCODE(0x4e21a800, 0, n, d)

// SDOT adds to each lane of Vd the dot product of its four bytes in Vn and those in lane i of Vm.
#define SDOT(m, i, n, d) ENCODE(0x4f80e000 | (i&1)<<21 | (i>>1)<<11, m, n, d)

#define CLEAR_TILE CLEAR(V0, V1, V2, V3); CLEAR(V4, V5, V6, V7); CLEAR(V8, V9, V10, V11); CLEAR(V12, V13, V14, V15)

// CHUNK_TOTALS is chunkTotals. It leaves even, odd, even, odd in the first of the four registers.
#define CHUNK_TOTALS(s) FADD(s+2, s, s); FADD(s+3, s+1, s+1); FADD(s+1, s, s); FADDP(s, s, s)
