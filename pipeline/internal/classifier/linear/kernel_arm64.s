//go:build !purego

#include "textflag.h"
#include "../../../../internal/bounds/macros_arm64.h"

// Throughout: R0 weights, R1 columns, R2 their end, R3 values, R4 the lanes.
#define START \
	MOVD weights_base+0(FP), R0; \
	MOVD cols_base+24(FP), R1;   \
	MOVD cols_len+32(FP), R2;    \
	ADD  R2<<2, R1, R2;          \
	MOVD values_base+48(FP), R3; \
	MOVD lanes+72(FP), R4

// NEXT takes a posting, or jumps to done. R5 points to its column's weights, and V8 has its value in every lane.
#define NEXT(shift) \
	CMP     R2, R1;         \
	BHS     done;           \
	MOVWU.P 4(R1), R5;      \
	VLD1R.P 4(R3), [V8.S4]; \
	ADD     R5<<shift, R0, R5

#define NEXT8  NEXT(5); VLD1 (R5), [V16.S4, V17.S4]
#define NEXT16 NEXT(6); VLD1 (R5), [V16.S4, V17.S4, V18.S4, V19.S4]

// ADD_TIMES adds the value times eight lanes to eight others.
#define ADD_TIMES(from, to) FMUL(8, from, 20); FMUL(8, from+1, 21); FADD(20, to, to); FADD(21, to+1, to+1)

// func dot8(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·dot8(SB), NOSPLIT, $0-80
	START
	CLEAR(V0, V1, V2, V3)

loop:
	NEXT8
	ADD_TIMES(16, 0)
	NEXT8
	ADD_TIMES(16, 2)
	B loop

done:
	FADD(2, 0, 0)
	FADD(3, 1, 1)
	VST1 [V0.S4, V1.S4], (R4)
	RET

// func update8(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·update8(SB), NOSPLIT, $0-80
	START
	VLD1 (R4), [V0.S4, V1.S4]

loop:
	NEXT8
	ADD_TIMES(0, 16)
	VST1 [V16.S4, V17.S4], (R5)
	B    loop

done:
	RET

// func dot16(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·dot16(SB), NOSPLIT, $0-80
	START
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)

loop:
	NEXT16
	ADD_TIMES(16, 0)
	ADD_TIMES(18, 2)
	NEXT16
	ADD_TIMES(16, 4)
	ADD_TIMES(18, 6)
	B loop

done:
	EACH(FADD, 4, 0, 0)
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R4)
	RET

// func update16(weights []float32, cols []uint32, values []float32, lanes *float32)
TEXT ·update16(SB), NOSPLIT, $0-80
	START
	VLD1 (R4), [V0.S4, V1.S4, V2.S4, V3.S4]

loop:
	NEXT16
	ADD_TIMES(0, 16)
	ADD_TIMES(2, 18)
	VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R5)
	B    loop

done:
	RET

// func prefetchRow(cols []uint32, values []float32, duals *float32)
TEXT ·prefetchRow(SB), NOSPLIT, $0-56
	MOVD cols_base+0(FP), R0
	MOVD values_base+24(FP), R1
	MOVD duals+48(FP), R2
	PRFM (R2), PLDL1KEEP
	PREFETCH_HEAD(R0)
	PREFETCH_HEAD(R1)
	RET
