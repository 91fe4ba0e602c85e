// The macros that packages share. They are here because each of those imports this one,
// and go mod vendor copies only the folders of imported packages.

// Instructions that Go's assembler lacks take the numbers of registers,
// in Go's order: FSUB(m, n, d) sets Vd to Vn - Vm.
#define ENCODE(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))

// On four lanes of 32 bits. SCVTF ignores m, which it takes so as to suit BY.
#define FADD(m, n, d)  ENCODE(0x4e20d400, m, n, d)
#define FMUL(m, n, d)  ENCODE(0x6e20dc00, m, n, d)
#define SCVTF(m, n, d) ENCODE(0x4e21d800, 0, n, d)

// The low halves of Vn and Vm go to Vd, and the high ones to the next register. SMLAL takes bytes.
#define WIDEN(code, m, n, d) ENCODE(code, m, n, d); ENCODE(code | 1<<30, m, n, d+1)
#define SMLAL(m, n, d)       WIDEN(0x0e208000, m, n, d)

// These work on four registers in a row. In BY, m is a single register.
#define EACH(op, m, n, d) op(m, n, d); op(m+1, n+1, d+1); op(m+2, n+2, d+2); op(m+3, n+3, d+3)
#define BY(op, m, n, d)   op(m, n, d); op(m, n+1, d+1); op(m, n+2, d+2); op(m, n+3, d+3)

#define CLEAR(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

#define PREFETCH_HEAD(at) PRFM (at), PLDL1KEEP; PRFM 64(at), PLDL1KEEP; PRFM 128(at), PLDL1KEEP
