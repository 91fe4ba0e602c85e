//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "macros_arm64.h"

// kernel.go defines what these do.

#define ADD_POSTING(p) \
	AND   $0xffff, p, R8;           \
	MUL   R3, p;                    \
	MOVHU (R0)(R8<<1), R9;          \
	SUB   p->const_weightShift, R9; \
	MOVH  R9, (R0)(R8<<1)

// func scatter(tile *cells, postings []uint32, weight int64)
TEXT ·scatter(SB), NOSPLIT, $0-40
	MOVD tile+0(FP), R0
	MOVD postings_base+8(FP), R1
	MOVD postings_len+16(FP), R2
	MOVD weight+32(FP), R3
	NEG  R3, R3
	SUBS $4, R2
	BLT  tail

four:
	PRFM   192(R1), PLDL1KEEP
	LDPW   8(R1), (R6, R7)
	LDPW.P 16(R1), (R4, R5)
	ADD_POSTING(R4)
	ADD_POSTING(R5)
	ADD_POSTING(R6)
	ADD_POSTING(R7)
	SUBS   $4, R2
	BGE    four

tail:
	ADDS $4, R2
	BEQ  done

one:
	MOVWU.P 4(R1), R4
	ADD_POSTING(R4)
	SUBS    $1, R2
	BGT     one

done:
	RET

// func prefetchRuns(postings []uint32, runs []uint64, cursors []cursor, tile int)
TEXT ·prefetchRuns(SB), NOSPLIT, $0-80
	MOVD postings_base+0(FP), R0
	MOVD runs_base+24(FP), R1
	MOVD cursors_base+48(FP), R2
	MOVD cursors_len+56(FP), R3
	MOVD tile+72(FP), R4
	CBZ  R3, done

cursor:
	MOVD  cursor_run(R2), R5
	CMP   R5>>48, R4
	ADD   R5.UXTW<<2, R0, R5
	CSEL  EQ, R5, R2, R5     // a later tile's run: fetch what is at hand
	PREFETCH_HEAD(R5)
	MOVWU cursor_at(R2), R5
	ADD   R5<<3, R1, R5
	PRFM  (R5), PLDL1KEEP
	ADD   $cursor__size, R2
	SUBS  $1, R3
	BGT   cursor

done:
	RET

// func prefetchRows(cols []uint32, values []float32, spans []span)
TEXT ·prefetchRows(SB), NOSPLIT, $0-72
	MOVD cols_base+0(FP), R4
	MOVD values_base+24(FP), R5
	MOVD spans_base+48(FP), R0
	MOVD spans_len+56(FP), R1
	CBZ  R1, done

row:
	MOVWU span_start(R0), R3
	ADD   R3<<2, R4, R2
	ADD   R3<<2, R5, R3
	PREFETCH_HEAD(R2)
	PREFETCH_HEAD(R3)
	ADD  $span__size, R0
	SUBS $1, R1
	BGT  row

done:
	RET

// ANY sets a general register to 0 only if the four from Vn on are all 0.
#define ANY(n, to) UMAXP(n, n+1, 31); UMAXP(n+2, n+3, 30); UMAXP(30, 31, 31); UMAXP(31, 31, 31); FMOVD F31, to

// func sift(tile *cells, lo, hi int, cut uint16) uint64
TEXT ·sift(SB), NOSPLIT, $0-40
	MOVD  tile+0(FP), R0
	MOVD  lo+8(FP), R1
	MOVD  hi+16(FP), R2
	MOVHU cut+24(FP), R3
	VDUP  R3, V4.H8
	ADD   R1<<6, R0
	SUB   R1, R2
	NEG   R2, R1
	MOVD  ZR, R4 // a bit for each block, the last one lowest

block:
	VLD1   (R0), [V0.H8, V1.H8, V2.H8, V3.H8]
	BY(UQSUB, 4, 0, 0)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	ANY(0, R3)
	CMP    $1, R3 // sets the carry unless it is 0
	ADC    R4, R4
	SUBS   $1, R2
	BGT    block

	RBIT R4, R4
	LSR  R1, R4 // by 64 less the number of blocks
	MOVD R4, ret+32(FP)
	RET

// ADD_TERM adds the term at R10 to V0 to V3, the block that starts at slot R9, and steps to the next term.
// It leaves the term's levels, which come first, in R13. R15 is the size of the rest of a term.
// level × weight >> 8 is level × the high byte, plus level × the low byte >> 8.
#define ADD_TERM \
	MOVD.P  frequentTerm_weight(R10), R13; \
	VLD2R.P (R10)(R15), [V8.B16, V9.B16];  \
	ADD     R9, R13, R12;                  \
	VLD2    (R12), [V10.B16, V11.B16];     \
	UMULL(8, 10, 4);                       \
	UMULL(8, 11, 6);                       \
	VUSHR   $8, V4.H8, V4.H8;              \
	VUSHR   $8, V5.H8, V5.H8;              \
	VUSHR   $8, V6.H8, V6.H8;              \
	VUSHR   $8, V7.H8, V7.H8;              \
	UMLAL(9, 10, 4);                       \
	UMLAL(9, 11, 6);                       \
	EACH(UQADD, 4, 0, 0)

// func addColumns(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)
TEXT ·addColumns(SB), NOSPLIT, $0-80
	MOVD tile+0(FP), R0
	MOVD blocks_base+8(FP), R2
	MOVD blocks_len+16(FP), R3
	MOVD terms_base+32(FP), R4
	MOVD terms_len+40(FP), R5
	MOVD peaks_base+56(FP), R1
	MOVD peaks_len+64(FP), R7
	ADD  R7<<6, R1, R7 // end of peaks
	MOVD R1, R6        // the next peak
	MOVD $(frequentTerm__size-frequentTerm_weight), R15
	CBZ  R3, done

block:
	MOVHU.P 2(R2), R9
	LSL     $5, R9 // the block's first slot
	ADD     R9<<1, R0, R8
	VLD1    (R8), [V0.H8, V1.H8, V2.H8, V3.H8]
	MOVD    R4, R10
	MOVD    R5, R11
	CBZ     R5, store

term:
	ADD_TERM
	SUBS $1, R11
	BGT  term

store:
	VST1   [V0.H8, V1.H8, V2.H8, V3.H8], (R8)
	VLD1   (R6), [V4.H8, V5.H8, V6.H8, V7.H8]
	EACH(UMAX, 4, 0, 0)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R6)
	CMP    R7, R6
	CSEL   EQ, R1, R6, R6
	SUBS   $1, R3
	BGT    block

done:
	RET

// func finish(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int
TEXT ·finish(SB), NOSPLIT, $0-104
	MOVD  tile+0(FP), R0
	MOVD  first+8(FP), R1
	MOVD  blocks_base+16(FP), R2
	MOVD  blocks_len+24(FP), R3
	MOVD  terms_base+40(FP), R4
	MOVD  terms_len+48(FP), R5
	MOVHU base+64(FP), R6
	VDUP  R6, V16.H8
	MOVHU floor+66(FP), R6
	VDUP  R6, V17.H8
	MOVD  LANE_BITS, R6
	VDUP  R6, V18.D2
	CLEAR(V20, V21, V22, V23)
	MOVD  hits_base+72(FP), R6 // the next hit
	MOVD  ZR, R7               // hits so far
	MOVD  $(frequentTerm__size-frequentTerm_weight), R15
	CBZ   R3, done

block:
	ADD     $4, R2, R14
	CMP     $2, R3
	CSEL    GT, R14, R2, R14
	MOVHU   (R14), R14
	ADD     R14<<5, R1, R14 // the first slot of the block after next
	MOVHU.P 2(R2), R8
	ADD     R8<<6, R0, R9
	VLD1    (R9), [V0.H8, V1.H8, V2.H8, V3.H8]
	VST1    [V20.H8, V21.H8, V22.H8, V23.H8], (R9)
	BY(UQADD, 16, 0, 0)
	ADD     R8<<5, R1, R9   // the block's first slot
	MOVD    R4, R10
	MOVD    R5, R11
	CBZ     R5, compare

term:
	ADD_TERM
	ADD  R14, R13
	PRFM (R13), PLDL1KEEP
	SUBS $1, R11
	BGT  term

compare:
	BY(CMHS, 17, 0, 4)
	ANY(4, R9)
	CBZ   R9, next
	VST1  [V0.H8, V1.H8, V2.H8, V3.H8], (R6) // the scores, which come first
	VUZP1 V5.B16, V4.B16, V4.B16
	VUZP1 V7.B16, V6.B16, V6.B16
	VAND  V18.B16, V4.B16, V4.B16
	VAND  V18.B16, V6.B16, V6.B16
	VADDP V6.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	VADDP V4.B16, V4.B16, V4.B16
	FMOVS F4, hit_lanes(R6)
	MOVW  R8, hit_block(R6)
	ADD   $hit__size, R6
	ADD   $1, R7

next:
	SUBS $1, R3
	BGT  block

done:
	MOVD R7, ret+96(FP)
	RET
