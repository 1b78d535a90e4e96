target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_eef49409ab46100e19c3176baa77346a = private unnamed_addr constant [15 x i8] c"butterflies.rs\00", align 1
@alloc_f283d89d9e03ff2515b69fcef21af739 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\18\00\00\00\1D\00\00\00" }>, align 8
@alloc_8d8b40b6692815f151df84e34f33fd46 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\18\00\00\00$\00\00\00" }>, align 8
@alloc_761426620b0063ab6c500d3999fc4be6 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\18\00\00\00+\00\00\00" }>, align 8
@alloc_80778a7e6720f2347f48c641e69cfbcb = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\18\00\00\002\00\00\00" }>, align 8
@alloc_9a8533e84cc2b1bcf476b5bbe215a839 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\19\00\00\00\11\00\00\00" }>, align 8
@alloc_0ce977e91af9f058c46fb7eca217d792 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\00\18\00\00\00" }>, align 8
@alloc_2f01e578c8031a872051763a881060ff = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\00#\00\00\00" }>, align 8
@alloc_96de4ec9a97ce1b6a25e10fcce3cfea2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\00\1F\00\00\00" }>, align 8
@alloc_ed21b65ead67645568e748ac700000ba = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\00,\00\00\00" }>, align 8
@alloc_d88f6dbe35361ac54d232875f792c1cd = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\007\00\00\00" }>, align 8
@alloc_19278e9a35354976a50e17f20c5d356d = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1A\00\00\003\00\00\00" }>, align 8
@alloc_f1db76a42d5b7ee79d4d389f9a2fa6af = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_eef49409ab46100e19c3176baa77346a, [16 x i8] c"\0E\00\00\00\00\00\00\00\1C\00\00\00\19\00\00\00" }>, align 8

define void @butterflies(ptr noalias noundef readonly align 4 captures(none) dereferenceable(1024) %rows, ptr noalias noundef writeonly align 4 captures(none) dereferenceable(1024) %out) unnamed_addr #0 {
start:
  %0 = getelementptr inbounds nuw i8, ptr %rows, i64 256
  %1 = getelementptr inbounds nuw i8, ptr %rows, i64 512
  %2 = getelementptr inbounds nuw i8, ptr %rows, i64 768
  br label %bb18

bb19:                                             ; preds = %bb17.3
  ret void

bb18:                                             ; preds = %start, %bb17.3
  %iter.sroa.0.019 = phi i64 [ 0, %start ], [ %3, %bb17.3 ]
  %3 = add nuw nsw i64 %iter.sroa.0.019, 1
  %4 = getelementptr inbounds nuw i32, ptr %rows, i64 %iter.sroa.0.019
  %a = load i32, ptr %4, align 4, !noundef !3
  %5 = getelementptr inbounds nuw i32, ptr %0, i64 %iter.sroa.0.019
  %b = load i32, ptr %5, align 4, !noundef !3
  %6 = getelementptr inbounds nuw i32, ptr %1, i64 %iter.sroa.0.019
  %c = load i32, ptr %6, align 4, !noundef !3
  %7 = getelementptr inbounds nuw i32, ptr %2, i64 %iter.sroa.0.019
  %d = load i32, ptr %7, align 4, !noundef !3
  %8 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %d)
  %_11.0 = extractvalue { i32, i1 } %8, 0
  %_11.1 = extractvalue { i32, i1 } %8, 1
  br i1 %_11.1, label %panic2, label %bb3

bb3:                                              ; preds = %bb18
  %9 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %b, i32 %c)
  %_13.0 = extractvalue { i32, i1 } %9, 0
  %_13.1 = extractvalue { i32, i1 } %9, 1
  br i1 %_13.1, label %panic3, label %bb4

panic2:                                           ; preds = %bb18
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f283d89d9e03ff2515b69fcef21af739) #3
  unreachable

bb4:                                              ; preds = %bb3
  %10 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %a, i32 %d)
  %_15.0 = extractvalue { i32, i1 } %10, 0
  %_15.1 = extractvalue { i32, i1 } %10, 1
  br i1 %_15.1, label %panic4, label %bb5

panic3:                                           ; preds = %bb3
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_8d8b40b6692815f151df84e34f33fd46) #3
  unreachable

bb5:                                              ; preds = %bb4
  %11 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %b, i32 %c)
  %_17.0 = extractvalue { i32, i1 } %11, 0
  %_17.1 = extractvalue { i32, i1 } %11, 1
  br i1 %_17.1, label %panic5, label %bb6

panic4:                                           ; preds = %bb4
; call core::panicking::panic_const::panic_const_sub_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_761426620b0063ab6c500d3999fc4be6) #3
  unreachable

bb6:                                              ; preds = %bb5
  %12 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_15.0, i32 %_17.0)
  %_20.1 = extractvalue { i32, i1 } %12, 1
  br i1 %_20.1, label %panic6, label %bb7

panic5:                                           ; preds = %bb5
; call core::panicking::panic_const::panic_const_sub_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_80778a7e6720f2347f48c641e69cfbcb) #3
  unreachable

bb7:                                              ; preds = %bb6
  %_20.0 = extractvalue { i32, i1 } %12, 0
  %13 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %_20.0, i32 443)
  %_21.0 = extractvalue { i32, i1 } %13, 0
  %_21.1 = extractvalue { i32, i1 } %13, 1
  br i1 %_21.1, label %panic7, label %bb8

panic6:                                           ; preds = %bb6
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9a8533e84cc2b1bcf476b5bbe215a839) #3
  unreachable

bb8:                                              ; preds = %bb7
  %14 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_11.0, i32 %_13.0)
  %_24.0 = extractvalue { i32, i1 } %14, 0
  %_24.1 = extractvalue { i32, i1 } %14, 1
  br i1 %_24.1, label %panic8, label %bb9

panic7:                                           ; preds = %bb7
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9a8533e84cc2b1bcf476b5bbe215a839) #3
  unreachable

bb9:                                              ; preds = %bb8
  %15 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %_15.0, i32 627)
  %_27.1 = extractvalue { i32, i1 } %15, 1
  br i1 %_27.1, label %panic9, label %bb10

panic8:                                           ; preds = %bb8
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_0ce977e91af9f058c46fb7eca217d792) #3
  unreachable

bb10:                                             ; preds = %bb9
  %_27.0 = extractvalue { i32, i1 } %15, 0
  %16 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_21.0, i32 %_27.0)
  %_28.0 = extractvalue { i32, i1 } %16, 0
  %_28.1 = extractvalue { i32, i1 } %16, 1
  br i1 %_28.1, label %panic10, label %bb11

panic9:                                           ; preds = %bb9
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_2f01e578c8031a872051763a881060ff) #3
  unreachable

bb11:                                             ; preds = %bb10
  %17 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %_11.0, i32 %_13.0)
  %_30.0 = extractvalue { i32, i1 } %17, 0
  %_30.1 = extractvalue { i32, i1 } %17, 1
  br i1 %_30.1, label %panic11, label %bb12

panic10:                                          ; preds = %bb10
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_96de4ec9a97ce1b6a25e10fcce3cfea2) #3
  unreachable

bb12:                                             ; preds = %bb11
  %18 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %_17.0, i32 1513)
  %_33.1 = extractvalue { i32, i1 } %18, 1
  br i1 %_33.1, label %panic12, label %bb13

panic11:                                          ; preds = %bb11
; call core::panicking::panic_const::panic_const_sub_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ed21b65ead67645568e748ac700000ba) #3
  unreachable

bb13:                                             ; preds = %bb12
  %_33.0 = extractvalue { i32, i1 } %18, 0
  %19 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %_21.0, i32 %_33.0)
  %_34.1 = extractvalue { i32, i1 } %19, 1
  br i1 %_34.1, label %panic13, label %bb14

panic12:                                          ; preds = %bb12
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d88f6dbe35361ac54d232875f792c1cd) #3
  unreachable

bb14:                                             ; preds = %bb13
  %_34.0 = extractvalue { i32, i1 } %19, 0
  %invariant.gep = getelementptr inbounds nuw i32, ptr %out, i64 %iter.sroa.0.019
  %20 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_24.0, i32 512)
  %_40.1 = extractvalue { i32, i1 } %20, 1
  br i1 %_40.1, label %panic15, label %bb17

panic13:                                          ; preds = %bb13
; call core::panicking::panic_const::panic_const_sub_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_19278e9a35354976a50e17f20c5d356d) #3
  unreachable

bb17:                                             ; preds = %bb14
  %_40.0 = extractvalue { i32, i1 } %20, 0
  %21 = ashr i32 %_40.0, 10
  store i32 %21, ptr %invariant.gep, align 4
  %22 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_28.0, i32 512)
  %_40.1.1 = extractvalue { i32, i1 } %22, 1
  br i1 %_40.1.1, label %panic15, label %bb17.1

bb17.1:                                           ; preds = %bb17
  %_40.0.1 = extractvalue { i32, i1 } %22, 0
  %gep.1 = getelementptr inbounds nuw i8, ptr %invariant.gep, i64 256
  %23 = ashr i32 %_40.0.1, 10
  store i32 %23, ptr %gep.1, align 4
  %24 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_30.0, i32 512)
  %_40.1.2 = extractvalue { i32, i1 } %24, 1
  br i1 %_40.1.2, label %panic15, label %bb17.2

bb17.2:                                           ; preds = %bb17.1
  %_40.0.2 = extractvalue { i32, i1 } %24, 0
  %gep.2 = getelementptr inbounds nuw i8, ptr %invariant.gep, i64 512
  %25 = ashr i32 %_40.0.2, 10
  store i32 %25, ptr %gep.2, align 4
  %26 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_34.0, i32 512)
  %_40.1.3 = extractvalue { i32, i1 } %26, 1
  br i1 %_40.1.3, label %panic15, label %bb17.3

bb17.3:                                           ; preds = %bb17.2
  %_40.0.3 = extractvalue { i32, i1 } %26, 0
  %gep.3 = getelementptr inbounds nuw i8, ptr %invariant.gep, i64 768
  %27 = ashr i32 %_40.0.3, 10
  store i32 %27, ptr %gep.3, align 4
  %exitcond.not = icmp eq i64 %3, 64
  br i1 %exitcond.not, label %bb19, label %bb18

panic15:                                          ; preds = %bb17.2, %bb17.1, %bb17, %bb14
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f1db76a42d5b7ee79d4d389f9a2fa6af) #3
  unreachable
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_sub_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_mul_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}
