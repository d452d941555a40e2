# What qcc -O1 -S made of this, when the switchboard had version 3 and the catalog version 1:
#
#   static int sum(int n) { int total = 0; for (int i = 0; i < n; i++) total += 2; return total; }
#   void fresh(int n);
#   int old(int n) { for (int i = 0; i < n; i++) fresh(i); return sum(n * n); }
	.file	"old.c"
	.text
#APP
	.pushsection .note.qosprof,"a",%note
	.balign 4
	.4byte 8
	.4byte 7792f - 7791f
	.4byte 20737
	.asciz "QoSProf"
	.balign 4
7791:
	.asciz "1"
	.asciz "15"
	.asciz "2"
	.asciz "34c4d4400533a7c5"
	.asciz "0000000000000000"
	.asciz "sum"
	.asciz "0000000000000000"
	.asciz "1"
	.asciz "old.c"
	.asciz "1"
	.asciz "40"
	.asciz ""
	.asciz "15"
	.asciz ""
	.asciz ""
	.asciz "no-store"
	.asciz "5ee16e8015351b2b"
	.asciz "1"
	.asciz "895acd84ebde5c8c"
	.asciz "0000000000000000"
	.asciz "old"
	.asciz "0000000000000000"
	.asciz "1"
	.asciz "old.c"
	.asciz "3"
	.asciz "18"
	.asciz ""
	.asciz "15"
	.asciz ""
	.asciz "no-sum"
	.asciz "no-store"
	.asciz "fc00f6695b3f3821"
	.asciz "3"
7792:
	.balign 4
	.popsection
	.pushsection .note.qosprof,"a",%note
	.balign 4
	.4byte 8
	.4byte 7792f - 7791f
	.4byte 20740
	.asciz "QoSProf"
	.balign 4
7791:
	.asciz "GCC 12.2.0"
	.asciz "-O1 -mtune=generic -march=x86-64 -fasynchronous-unwind-tables"
7792:
	.balign 4
	.popsection

	.pushsection .note.qosprof,"a",%note
	.balign 4
	.4byte 8
	.4byte 7792f - 7791f
	.4byte 20741
	.asciz "QoSProf"
	.balign 4
7791:
	.asciz "7"
	.asciz "6afa9e41121baf2e"
	.asciz "949186366"
	.asciz "0"
	.asciz "sum"
	.asciz ""
	.asciz "old.c"
	.asciz "1"
	.asciz "e0702005316561d3"
	.asciz "674787612"
	.asciz "1"
	.asciz "old"
	.asciz ""
	.asciz ""
	.asciz "3"
7792:
	.balign 4
	.popsection

#NO_APP
	.globl	old
	.type	old, @function
old:
.LFB1:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset 6, -16
	pushq	%rbx
	.cfi_def_cfa_offset 24
	.cfi_offset 3, -24
	subq	$8, %rsp
	.cfi_def_cfa_offset 32
	movl	%edi, %ebp
	cmpb	$0, .Lqosprof_gate0(%rip)
	jne	.L21
.L16:
	testl	%ebp, %ebp
	jle	.L9
	movl	$0, %ebx
.L10:
	movl	%ebx, %edi
	call	fresh@PLT
	addl	$1, %ebx
	cmpl	%ebx, %ebp
	jne	.L10
	imull	%ebp, %ebp
.L14:
	movl	$0, %edx
.L13:
	addl	$1, %edx
	cmpl	%edx, %ebp
	jne	.L13
	leal	(%rbp,%rbp), %eax
.L1:
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	popq	%rbx
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	ret
.L21:
	.cfi_restore_state
	testb	$2, .Lqosprof_gate0(%rip)
	je	.L3
.L7:
	movl	%ebp, %edi
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	popq	%rbx
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	jmp	old.profiled.1
.L3:
	.cfi_restore_state
	cmpb	$1, .Lqosprof_gate0(%rip)
	jbe	.L4
	movq	.Lqosprof_word_offset0(%rip), %rax
	addq	%fs:0, %rax
	movq	(%rax), %rcx
	leaq	.Lqosprof_gate0(%rip), %rdx
	cmpq	%rdx, %rcx
	je	.L5
	movzbl	.Lqosprof_gate0(%rip), %edx
	andl	$4, %edx
	orq	%rcx, %rdx
	jne	.L7
.L5:
	movq	$0, (%rax)
.L4:
	testb	$1, .Lqosprof_gate0(%rip)
	je	.L16
	movl	%ebp, %edi
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 24
	popq	%rbx
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	jmp	old.perforated.0
.L9:
	.cfi_restore_state
	imull	%ebp, %ebp
	testl	%ebp, %ebp
	jg	.L14
	movl	$0, %eax
	jmp	.L1
	.cfi_endproc
.LFE1:
	.size	old, .-old
	.type	old.perforated.0, @function
old.perforated.0:
.LFB2:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$24, %rsp
	.cfi_def_cfa_offset 80
	movl	%edi, %r12d
	movq	.Lqosprof_control1(%rip), %rax
	testq	%rax, %rax
	jne	.L64
	movl	$0, %r13d
	movl	$0, %r14d
	movl	$0, %ebp
.L23:
	testl	%r12d, %r12d
	jle	.L24
	movl	$0, %ebx
	jmp	.L28
.L64:
	testl	%edi, %edi
	movl	$0, %r14d
	cmovns	%edi, %r14d
	movslq	%r14d, %r14
	movl	$63, %edx
	cmpq	%rdx, %r14
	cmovbe	%r14, %rdx
	movq	(%rax,%rdx,8), %rbp
	cmpq	$1, %rbp
	sete	%r13b
	movzbl	%r13b, %r13d
	movq	%r13, %rax
	salq	$6, %rax
	subq	%rax, %r13
	jmp	.L23
.L66:
	cmpq	$1, %rbp
	je	.L65
	shrq	%rbp
	jmp	.L27
.L65:
	addq	$63, %r13
	movq	.Lqosprof_control1(%rip), %rdi
	movq	%r13, %rdx
	movq	%r14, %rsi
	call	*__qosprof_mask@GOTPCREL(%rip)
	movq	%rax, %rbp
	shrq	%rbp
	testb	$1, %al
	jne	.L27
.L50:
	movl	%ebx, %edi
	call	fresh@PLT
.L27:
	addl	$1, %ebx
	cmpl	%ebx, %r12d
	je	.L24
.L28:
	testb	$1, %bpl
	jne	.L66
	shrq	%rbp
	jmp	.L50
.L24:
	imull	%r12d, %r12d
	movq	.Lqosprof_control0(%rip), %r13
	testq	%r13, %r13
	je	.L29
	testl	%r12d, %r12d
	movl	$0, %eax
	cmovns	%r12d, %eax
	movslq	%eax, %rcx
	movq	%rcx, (%rsp)
	cmpq	$7, %rcx
	jbe	.L52
	movq	512(%r13), %rbp
	movq	%rcx, %rax
	mulq	520(%r13)
	movq	%rdx, %rbx
	movq	%rdx, %r14
	andq	528(%r13), %r14
	testq	%rbp, %rbp
	je	.L53
	cmpq	$1, 0(%r13)
	je	.L67
.L32:
	movq	536(%r13), %rax
	movq	%rax, 8(%rsp)
	movl	$0, %r15d
	movl	$0, %r13d
	cmpq	$1, %rax
	je	.L68
.L33:
	movq	%rbx, %rcx
	subq	%r14, %rcx
	cmpq	$1, %rbp
	jne	.L31
	movl	%ecx, %ebp
	movl	%r12d, %esi
	subl	%r14d, %esi
	movl	%esi, %edx
	cmpl	%esi, %ecx
	jl	.L44
	movl	$0, %ebx
	jmp	.L46
.L67:
	movl	$0, %edx
	movl	$0, %esi
	movq	%r13, %rdi
	call	*__qosprof_mask@GOTPCREL(%rip)
	jmp	.L32
.L68:
	movq	(%rsp), %rcx
	leaq	-1(%rcx), %rax
	subq	%rbx, %rax
	movl	$0, %edx
	divq	%rbp
	leaq	1(%rax), %r13
	subq	%r13, %rcx
	movq	%rcx, %r15
	jmp	.L33
.L70:
	cmpq	$1, %rdx
	je	.L69
	shrq	%rdx
	jmp	.L49
.L69:
	addq	$63, %r14
	movq	.Lqosprof_control0(%rip), %rdi
	movq	%r14, %rdx
	movq	(%rsp), %rsi
	call	*__qosprof_mask@GOTPCREL(%rip)
	movq	%rax, %rdx
	shrq	%rdx
	testb	$1, %al
	je	.L37
.L49:
	addq	$1, %r15
	jmp	.L38
.L37:
	addq	$1, %r13
	addl	$2, %ebx
.L38:
	addl	$1, %ebp
	cmpl	%ebp, %r12d
	je	.L40
.L39:
	testb	$1, %dl
	jne	.L70
	shrq	%rdx
	jmp	.L37
.L71:
	movq	(%rsp), %rax
	movl	$1, %edx
	movl	$2, %ebx
	jmp	.L43
.L74:
	addl	%r14d, %ebp
	movq	(%rsp), %rax
	leaq	-63(%rax), %r14
	movl	$1, %edx
	jmp	.L42
.L53:
	movq	%rbp, %r15
	movq	%rbp, %r13
	movq	%rbp, 8(%rsp)
.L31:
	leaq	-2(%rbp), %rax
	cmpq	$1022, %rax
	ja	.L30
	movq	(%rsp), %rax
	cmpq	%rax, %rbp
	jnb	.L71
	movq	(%rsp), %rax
	movl	$1, %edx
	movl	$2, %ebx
.L41:
	subq	%rbp, %rax
	addl	$2, %ebx
	addl	%ebp, %edx
	cmpq	%rax, %rbp
	jb	.L41
.L43:
	leal	-1(%rdx,%rax), %ebp
	movq	(%rsp), %rax
	leaq	-63(%rax), %r14
	movl	$1, %edx
.L42:
	cmpl	%ebp, %r12d
	jg	.L39
	jmp	.L40
.L52:
	movl	$0, %r15d
	movl	$0, %r13d
	movq	$0, 8(%rsp)
.L30:
	movq	.Lqosprof_control0(%rip), %rax
	testq	%rax, %rax
	jne	.L72
	movl	$0, %r14d
	movq	$0, (%rsp)
	movl	$0, %edx
	movl	$0, %ebp
	movl	$0, %ebx
	jmp	.L42
.L72:
	movq	536(%rax), %rsi
	movq	%rsi, 8(%rsp)
	movl	$63, %edx
	movq	(%rsp), %rcx
	cmpq	%rdx, %rcx
	cmovbe	%rcx, %rdx
	movq	(%rax,%rdx,8), %rdx
	cmpq	$1, %rdx
	sete	%r14b
	movzbl	%r14b, %r14d
	movq	%r14, %rax
	salq	$6, %rax
	subq	%rax, %r14
	movl	$0, %r15d
	movl	$0, %r13d
	movl	$0, %ebp
	movl	$0, %ebx
	jmp	.L42
.L75:
	cmpq	%r15, %r13
	movq	%r15, %rax
	cmovbe	%r13, %rax
	testq	%rax, %rax
	je	.L22
	movslq	%ebx, %rbx
	movq	%rbx, %rbp
	shrq	$63, %rbp
	movq	%rbp, %r12
	negq	%r12
	movq	%r12, %rdi
	xorq	%rbx, %rdi
	addq	%rbp, %rdi
	movq	%r13, %rdx
	movq	%r15, %rsi
	call	*__qosprof_scale@GOTPCREL(%rip)
	addq	%rbx, %rbp
	xorq	%rax, %r12
	leal	0(%rbp,%r12), %ebx
	jmp	.L22
.L29:
	movl	%r12d, %esi
	testl	%r12d, %r12d
	jle	.L73
	movl	%r12d, %edx
	movl	$0, %r14d
	movq	$0, (%rsp)
	movl	$0, %r15d
	movl	$0, %r13d
	movl	$0, %ebp
	movl	$0, %ecx
	movq	$0, 8(%rsp)
.L44:
	movl	%ebp, %eax
.L45:
	addl	$1, %eax
	cmpl	%edx, %eax
	jne	.L45
	movl	%esi, %ebx
	subl	%ecx, %ebx
	addl	%ebx, %ebx
	subl	%ecx, %ebp
	addl	%esi, %ebp
.L46:
	testq	%r14, %r14
	jne	.L74
.L40:
	cmpq	$1, 8(%rsp)
	je	.L75
.L22:
	movl	%ebx, %eax
	addq	$24, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
.L73:
	.cfi_restore_state
	movl	$0, %r15d
	movl	$0, %r13d
	movq	$0, 8(%rsp)
	movl	$0, %ebx
	jmp	.L40
	.cfi_endproc
.LFE2:
	.size	old.perforated.0, .-old.perforated.0
	.type	old.profiled.1, @function
old.profiled.1:
.LFB3:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$56, %rsp
	.cfi_def_cfa_offset 112
	movl	%edi, 8(%rsp)
	testb	$2, .Lqosprof_gate0(%rip)
	je	.L117
.L109:
	leaq	.Lqosprof_function16172461468563104211(%rip), %rdi
	call	*__qosprof_enter@GOTPCREL(%rip)
	movq	%rax, %r14
	movq	24(%r14), %rbp
	movq	(%r14), %rbx
	movq	40(%rbp), %rax
	testq	%rax, %rax
	je	.L118
.L80:
	movq	32(%rbp), %rdx
	leaq	1(%rdx), %rax
	movq	%rax, 32(%rbp)
	movq	0(%rbp), %rax
	addq	$1, %rax
	movq	%rax, 0(%rbp)
	movq	24(%rbp), %rax
	testq	%rdx, %rdx
	sete	%dl
	movzbl	%dl, %edx
	imulq	%rbx, %rdx
	subq	%rdx, %rax
	movq	%rax, 24(%rbp)
	movq	.Lqosprof_control1(%rip), %rax
	testq	%rax, %rax
	jne	.L119
	movq	$0, 16(%rsp)
	movq	$0, 24(%rsp)
	movl	$0, %r15d
.L81:
	leaq	2(%rbx), %r12
	cmpl	$0, 8(%rsp)
	jle	.L82
	movl	$0, %r13d
.L87:
	testb	$1, %r15b
	jne	.L120
	shrq	%r15
	movq	8(%rbp), %rax
	addq	$1, %rax
	movq	%rax, 8(%rbp)
.L85:
	addq	$4, %rbx
	movq	%rbx, (%r14)
	movq	$3, 8(%r14)
	movl	%r13d, %edi
	call	fresh@PLT
	movq	(%r14), %r12
.L86:
	leaq	1(%r12), %rbx
	addl	$1, %r13d
	addq	$3, %r12
	cmpl	%r13d, 8(%rsp)
	jne	.L87
.L82:
	movq	32(%rbp), %rax
	subq	$1, %rax
	movq	%rax, 32(%rbp)
	movq	24(%rbp), %rdx
	sete	%al
	movzbl	%al, %eax
	imulq	%r12, %rax
	addq	%rdx, %rax
	movq	%rax, 24(%rbp)
	movq	40(%rbp), %rax
	movq	0(%rbp), %rdx
	cmpq	%rax, %rdx
	jnb	.L121
.L88:
	leaq	13(%rbx), %rax
	movq	%rax, 16(%rsp)
	movl	8(%rsp), %r12d
	imull	%r12d, %r12d
	movq	56(%rbp), %rax
	testq	%rax, %rax
	je	.L122
.L89:
	movq	.Lqosprof_control0(%rip), %rax
	testq	%rax, %rax
	jne	.L123
	movl	$0, %eax
	testl	%r12d, %r12d
	jle	.L124
.L98:
	addl	$1, %eax
	cmpl	%eax, %r12d
	jne	.L98
	leal	(%r12,%r12), %r13d
	leal	-1(%r12), %eax
	leaq	1(%rax), %r12
	leaq	5(%rax,%rax,2), %rbx
	movq	16(%rsp), %rax
	addq	%rax, %rbx
	movq	$0, 24(%rsp)
	movl	$0, %r15d
	movq	$0, 8(%rsp)
	jmp	.L100
.L117:
	movq	.Lqosprof_word_offset0(%rip), %rax
	addq	%fs:0, %rax
	movq	(%rax), %rdx
	movzbl	.Lqosprof_gate0(%rip), %eax
	andl	$4, %eax
	orq	%rdx, %rax
	jne	.L78
	movl	8(%rsp), %edi
	addq	$56, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	jmp	old
.L78:
	.cfi_restore_state
	leaq	112(%rsp), %rdx
	leaq	.Lqosprof_gate0(%rip), %rsi
	leaq	.Lqosprof_function16172461468563104211(%rip), %rdi
	call	*__qosprof_detour@GOTPCREL(%rip)
	movq	%rax, %rbx
	testq	%rbx, %rbx
	je	.L109
	movl	8(%rsp), %edi
	call	old
	movl	%eax, %r13d
	movq	%rbx, %rdi
	call	*__qosprof_end_detour@GOTPCREL(%rip)
	jmp	.L76
.L118:
	movq	%rbp, %rdi
	movl	$0, %esi
	call	*__qosprof_begin@GOTPCREL(%rip)
	movq	%rax, 40(%rbp)
	jmp	.L80
.L119:
	movl	8(%rsp), %esi
	testl	%esi, %esi
	movl	$0, %edx
	cmovns	%esi, %edx
	movslq	%edx, %rsi
	movq	%rsi, 24(%rsp)
	movl	$63, %edx
	cmpq	%rdx, %rsi
	cmovbe	%rsi, %rdx
	movq	(%rax,%rdx,8), %r15
	cmpq	$1, %r15
	sete	%al
	movzbl	%al, %eax
	imulq	$-63, %rax, %rax
	movq	%rax, 16(%rsp)
	jmp	.L81
.L120:
	cmpq	$1, %r15
	je	.L125
	shrq	%r15
	movq	8(%rbp), %rax
	addq	$1, %rax
	movq	%rax, 8(%rbp)
.L104:
	movq	16(%rbp), %rax
	addq	$1, %rax
	movq	%rax, 16(%rbp)
	jmp	.L86
.L125:
	addq	$63, 16(%rsp)
	movq	16(%rsp), %rdx
	movq	%rdx, 16(%rsp)
	movq	.Lqosprof_control1(%rip), %rdi
	movq	24(%rsp), %rsi
	call	*__qosprof_mask@GOTPCREL(%rip)
	movq	%rax, %r15
	shrq	%r15
	movq	8(%rbp), %rdx
	addq	$1, %rdx
	movq	%rdx, 8(%rbp)
	testb	$1, %al
	je	.L85
	jmp	.L104
.L121:
	movq	%rbp, %rdi
	movl	$0, %esi
	call	*__qosprof_end@GOTPCREL(%rip)
	movq	%rax, 40(%rbp)
	jmp	.L88
.L122:
	movq	%rbp, %rdi
	movl	$1, %esi
	call	*__qosprof_begin@GOTPCREL(%rip)
	movq	%rax, 56(%rbp)
	jmp	.L89
.L129:
	cmpq	$1, %rax
	je	.L126
	shrq	%rax
.L103:
	movq	336(%rbp), %rdx
	addq	$1, %rdx
	movq	%rdx, 336(%rbp)
	addq	$1, 24(%rsp)
	jmp	.L95
.L126:
	addq	$63, 32(%rsp)
	movq	32(%rsp), %rdx
	movq	%rdx, 32(%rsp)
	movq	.Lqosprof_control0(%rip), %rdi
	movq	40(%rsp), %rsi
	call	*__qosprof_mask@GOTPCREL(%rip)
	movq	%rax, %rdx
	movq	%rdx, %rax
	shrq	%rax
	testb	$1, %dl
	je	.L94
	jmp	.L103
.L124:
	addq	$15, %rbx
	movl	$0, %r12d
	movl	$0, %r13d
	jmp	.L99
.L123:
	movq	.Lqosprof_control0(%rip), %rax
	testq	%rax, %rax
	jne	.L127
	movq	$0, 32(%rsp)
	movq	$0, 40(%rsp)
	movl	$0, %eax
	movq	$0, 8(%rsp)
.L101:
	testl	%r12d, %r12d
	jle	.L128
	movq	$0, 24(%rsp)
	movl	$0, %r15d
	movl	$0, %ebx
	movl	$0, %r13d
.L96:
	testb	$1, %al
	jne	.L129
	shrq	%rax
.L94:
	addq	$1, %r15
	addl	$2, %r13d
.L95:
	addl	$1, %ebx
	cmpl	%ebx, %r12d
	jne	.L96
	leal	-1(%r12), %eax
	leaq	1(%rax), %r12
	leaq	5(%rax,%rax,2), %rbx
	movq	16(%rsp), %rax
	addq	%rax, %rbx
.L100:
	cmpq	$1, 8(%rsp)
	je	.L130
.L99:
	movq	320(%rbp), %rax
	addq	$1, %rax
	movq	%rax, 320(%rbp)
	movq	328(%rbp), %rax
	addq	%r12, %rax
	movq	%rax, 328(%rbp)
	movq	344(%rbp), %rax
	movq	%rbx, %rdx
	movq	16(%rsp), %rsi
	subq	%rsi, %rdx
	addq	%rdx, %rax
	movq	%rax, 344(%rbp)
	movq	%rbx, (%r14)
	movq	48(%rbp), %rax
	movq	%rax, %rcx
	andl	$31, %ecx
	leaq	0(%rbp,%rcx,8), %rcx
	movq	%rdx, 64(%rcx)
	addq	$1, %rax
	movq	%rax, 48(%rbp)
	movq	56(%rbp), %rdx
	cmpq	%rdx, %rax
	jnb	.L131
.L102:
	leaq	1(%rbx), %rsi
	movq	%r14, %rdi
	call	*__qosprof_leave@GOTPCREL(%rip)
.L76:
	movl	%r13d, %eax
	addq	$56, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
.L127:
	.cfi_restore_state
	movq	536(%rax), %rsi
	movq	%rsi, 8(%rsp)
	testl	%r12d, %r12d
	movl	$0, %edx
	cmovns	%r12d, %edx
	movslq	%edx, %rsi
	movq	%rsi, 40(%rsp)
	movl	$63, %edx
	cmpq	%rdx, %rsi
	cmovbe	%rsi, %rdx
	movq	(%rax,%rdx,8), %rax
	cmpq	$1, %rax
	sete	%dl
	movzbl	%dl, %edx
	imulq	$-63, %rdx, %rsi
	movq	%rsi, 32(%rsp)
	jmp	.L101
.L128:
	addq	$15, %rbx
	movl	$0, %r12d
	movl	$0, %r13d
	jmp	.L99
.L130:
	movq	24(%rsp), %rsi
	cmpq	%rsi, %r15
	movq	%rsi, %rax
	cmovbe	%r15, %rax
	testq	%rax, %rax
	je	.L99
	addq	$40, %rbx
	movslq	%r13d, %r13
	movq	%r13, %rax
	shrq	$63, %rax
	movq	%rax, %rcx
	negq	%rcx
	movq	%rcx, 8(%rsp)
	movq	%rcx, %rdi
	xorq	%r13, %rdi
	movq	%rax, 24(%rsp)
	addq	%rax, %rdi
	movq	%r15, %rdx
	call	*__qosprof_scale@GOTPCREL(%rip)
	movq	24(%rsp), %rsi
	addq	%rsi, %r13
	movq	8(%rsp), %rcx
	xorq	%rcx, %rax
	leal	0(%r13,%rax), %r13d
	jmp	.L99
.L131:
	movq	%rbp, %rdi
	movl	$1, %esi
	call	*__qosprof_end@GOTPCREL(%rip)
	movq	%rax, 56(%rbp)
	jmp	.L102
	.cfi_endproc
.LFE3:
	.size	old.profiled.1, .-old.profiled.1
	.section	.rodata.str1.8,"aMS",@progbits,1
	.align 8
.LC0:
	.string	"qosprof: the QOSPROF_ variables are ignored, since this program was linked without the runtime; link it with qcc, q++ or qfortran\n"
	.text
	.type	_sub_I_00098_0, @function
_sub_I_00098_0:
.LFB4:
	.cfi_startproc
	subq	$8, %rsp
	.cfi_def_cfa_offset 16
	cmpq	$0, __qosprof_attach@GOTPCREL(%rip)
	je	.L133
	call	*__qosprof_attach@GOTPCREL(%rip)
.L132:
	addq	$8, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 8
	ret
.L133:
	.cfi_restore_state
	cmpq	$0, __environ@GOTPCREL(%rip)
	setne	%dl
	cmpq	$0, __write@GOTPCREL(%rip)
	setne	%al
	testb	%al, %dl
	je	.L132
	cmpb	$0, __qosprof_looked(%rip)
	jne	.L132
	movb	$1, __qosprof_looked(%rip)
	movq	__environ@GOTPCREL(%rip), %rax
	movq	(%rax), %rdx
	testq	%rdx, %rdx
	je	.L132
	movq	(%rdx), %rax
	testq	%rax, %rax
	je	.L132
	addq	$8, %rdx
	jmp	.L140
.L138:
	addq	$8, %rdx
.L139:
	movq	(%rdx), %rax
	testq	%rax, %rax
	je	.L132
	cmpb	$81, (%rax)
	jne	.L138
	cmpb	$79, 1(%rax)
	jne	.L138
	cmpb	$83, 2(%rax)
	jne	.L138
	cmpb	$80, 3(%rax)
	jne	.L138
	cmpb	$82, 4(%rax)
	jne	.L138
	cmpb	$79, 5(%rax)
	jne	.L138
	cmpb	$70, 6(%rax)
	jne	.L138
	cmpb	$95, 7(%rax)
	jne	.L138
	cmpb	$83, 8(%rax)
	jne	.L138
	cmpb	$84, 9(%rax)
	jne	.L138
	cmpb	$82, 10(%rax)
	jne	.L138
	cmpb	$73, 11(%rax)
	jne	.L138
	cmpb	$67, 12(%rax)
	jne	.L138
	cmpb	$84, 13(%rax)
	jne	.L138
	cmpb	$61, 14(%rax)
	jne	.L138
	cmpb	$49, 15(%rax)
	jne	.L138
	cmpq	$0, _Exit@GOTPCREL(%rip)
	je	.L132
	movl	$125, %edi
	call	*_Exit@GOTPCREL(%rip)
	jmp	.L132
.L137:
	addq	$8, %rdx
	movq	-8(%rdx), %rax
	testq	%rax, %rax
	je	.L132
.L140:
	cmpb	$81, (%rax)
	jne	.L137
	cmpb	$79, 1(%rax)
	jne	.L137
	cmpb	$83, 2(%rax)
	jne	.L137
	cmpb	$80, 3(%rax)
	jne	.L137
	cmpb	$82, 4(%rax)
	jne	.L137
	cmpb	$79, 5(%rax)
	jne	.L137
	cmpb	$70, 6(%rax)
	jne	.L137
	cmpb	$95, 7(%rax)
	jne	.L137
	cmpb	$80, 8(%rax)
	jne	.L137
	movl	$130, %edx
	leaq	.LC0(%rip), %rsi
	movl	$2, %edi
	call	*__write@GOTPCREL(%rip)
	movq	__environ@GOTPCREL(%rip), %rax
	movq	(%rax), %rdx
	testq	%rdx, %rdx
	jne	.L139
	jmp	.L132
	.cfi_endproc
.LFE4:
	.size	_sub_I_00098_0, .-_sub_I_00098_0
	.section	.init_array.00098,"aw"
	.align 8
	.quad	_sub_I_00098_0
	.hidden	__qosprof_looked
	.weak	__qosprof_looked
	.bss
	.type	__qosprof_looked, @object
	.size	__qosprof_looked, 1
__qosprof_looked:
	.zero	1
	.weak	_Exit
	.weak	__write
	.weak	__environ
	.weak	__qosprof_attach
	.weak	__qosprof_leave
	.weak	__qosprof_end
	.weak	__qosprof_begin
	.weak	__qosprof_end_detour
	.weak	__qosprof_detour
	.weak	__qosprof_enter
	.weak	__qosprof_scale
	.weak	__qosprof_mask
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.pushsection .bss.qosprof,"aw",%nobits
	.balign 8
.Lqosprof_word_offset0:
	.zero 8
.Lqosprof_controls0:
.Lqosprof_control0:
	.zero 8
.Lqosprof_control1:
	.zero 8
.Lqosprof_gate0:
	.zero 1
	.balign 8
.Lqosprof_spare0:
	.zero 400
	.popsection
	.pushsection .note.qosprof,"a",%note
	.balign 4
	.4byte 8
	.4byte 7792f - 7791f
	.4byte 20738
	.asciz "QoSProf"
	.balign 4
7791:
	.4byte 3
	.4byte 2
	.4byte 1
	.4byte .Lqosprof_controls0 - .
	.4byte .Lqosprof_gate0 - .
	.4byte 87271365
	.4byte 885314624
	.4byte 3957218444
	.4byte 2304429444
	.4byte 2
	.4byte 0
	.4byte 1
	.4byte 2
	.4byte 2
	.4byte 674787612
	.4byte 949186366
	.asciz "old"
	.asciz "sum"
	.balign 4
7792:
	.balign 4
	.popsection
	.pushsection .note.qosprof,"a",%note
	.balign 4
	.4byte 8
	.4byte 7792f - 7791f
	.4byte 20742
	.asciz "QoSProf"
	.balign 4
7791:
7792:
	.balign 4
	.popsection
	.pushsection .rodata.qosprof,"a",%progbits
	.balign 8
.Lqosprof_function16172461468563104211:
	.8byte 10341453634779466008
	.8byte 16172461468563104211
	.8byte 0
	.4byte 3
	.4byte 0
	.4byte 3
	.4byte 2
	.4byte 20
	.4byte .Lqosprof_spare0 - .
	.8byte 9897449101876681868
	.8byte 1
	.4byte 0
	.4byte 0
	.4byte 4294967295
	.4byte 2147483648
	.8byte 7708647714511892270
	.8byte 0
	.4byte 1
	.4byte 10
	.4byte 2
	.4byte 2147483648
	.8byte 3802397356837808069
	.8byte 0
	.4byte 2
	.4byte 0
	.4byte 4294967295
	.4byte 2147483650
	.8byte 0
	.4byte 3
	.2byte 63, 0
	.8byte 9897449101876681868
	.4byte 3
	.2byte 46, 0
	.asciz "old"
	.asciz "old.c"
	.asciz "sum"
	.asciz "old.c"
	.popsection
	.section	.note.GNU-stack,"",@progbits
