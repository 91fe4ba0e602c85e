#include "../internal/bounds/macros_arm64.h"

// From bytes to 16 bits.
#define UMULL(m, n, d) WIDEN(0x2e20c000, m, n, d)
#define UMLAL(m, n, d) WIDEN(0x2e208000, m, n, d)

// On lanes of 16 bits.
#define UQADD(m, n, d) ENCODE(0x6e600c00, m, n, d)
#define UQSUB(m, n, d) ENCODE(0x6e602c00, m, n, d)
#define CMHS(m, n, d)  ENCODE(0x6e603c00, m, n, d)
#define UMAX(m, n, d)  ENCODE(0x6e606400, m, n, d)
#define UMAXP(m, n, d) ENCODE(0x6e60a400, m, n, d)

// On lanes of 32 bits.
#define SSHR16(n, d)   ENCODE(0x4f300400, 0, n, d)
#define FMLS(m, n, d)  ENCODE(0x4ea0cc00, m, n, d)
#define FCMLE(m, n, d) ENCODE(0x6e20e400, n, m, d)

// On four float64s, in two registers in a row. FCVTL widens them from one.
#define BOTH(code, m, n, d) ENCODE(code, m, n, d); ENCODE(code, m+1, n+1, d+1)
#define FADD64(m, n, d)     BOTH(0x4e60d400, m, n, d)
#define FSUB64(m, n, d)     BOTH(0x4ee0d400, m, n, d)
#define FMUL64(m, n, d)     BOTH(0x6e60dc00, m, n, d)
#define FMAX64(m, n, d)     BOTH(0x4e60f400, m, n, d)
#define FRINTN64(n, d)      ENCODE(0x4e618800, 0, n, d); ENCODE(0x4e618800, 0, n+1, d+1)
#define FCVTNS64(n, d)      ENCODE(0x4e61a800, 0, n, d); ENCODE(0x4e61a800, 0, n+1, d+1)
#define FCVTL(n, d)         WIDEN(0x0e617800, 0, n, d)

// NEON cannot gather a bit from each lane. So each byte keeps one bit of this, and the bytes are added.
#define LANE_BITS $0x8040201008040201
