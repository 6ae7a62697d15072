; What C cannot say: intrinsics that return a value and a predicate, and a test for constants that
; outlives the library's own optimisation. Their work is done in warp.c.
target triple = "nvptx64-nvidia-cuda"

define i1 @__cupel_is_constant(i32 %value) alwaysinline {
  %constant = call i1 @llvm.is.constant.i32(i32 %value)
  ret i1 %constant
}

declare i1 @__cupel_match_all(i32, i64) convergent

define {i32, i1} @__cupel_nvvm_match_all_sync_i32p(i32 %mask, i32 %value) convergent {
  %wide = zext i32 %value to i64
  %same = call i1 @__cupel_match_all(i32 %mask, i64 %wide)
  %lanes = select i1 %same, i32 %mask, i32 0
  %first = insertvalue {i32, i1} poison, i32 %lanes, 0
  %pair = insertvalue {i32, i1} %first, i1 %same, 1
  ret {i32, i1} %pair
}

define {i32, i1} @__cupel_nvvm_match_all_sync_i64p(i32 %mask, i64 %value) convergent {
  %same = call i1 @__cupel_match_all(i32 %mask, i64 %value)
  %lanes = select i1 %same, i32 %mask, i32 0
  %first = insertvalue {i32, i1} poison, i32 %lanes, 0
  %pair = insertvalue {i32, i1} %first, i1 %same, 1
  ret {i32, i1} %pair
}

declare i1 @__cupel_shuffle_idx_has_source(i32, i32)

declare i32 @__cupel_nvvm_shfl_sync_idx_i32(i32, i32, i32, i32) convergent
define {i32, i1} @__cupel_nvvm_shfl_sync_idx_i32p(i32 %mask, i32 %value, i32 %operand, i32 %control) convergent {
  %moved = call i32 @__cupel_nvvm_shfl_sync_idx_i32(i32 %mask, i32 %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_idx_has_source(i32 %operand, i32 %control)
  %first = insertvalue {i32, i1} poison, i32 %moved, 0
  %pair = insertvalue {i32, i1} %first, i1 %found, 1
  ret {i32, i1} %pair
}

declare float @__cupel_nvvm_shfl_sync_idx_f32(i32, float, i32, i32) convergent
define {float, i1} @__cupel_nvvm_shfl_sync_idx_f32p(i32 %mask, float %value, i32 %operand, i32 %control) convergent {
  %moved = call float @__cupel_nvvm_shfl_sync_idx_f32(i32 %mask, float %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_idx_has_source(i32 %operand, i32 %control)
  %first = insertvalue {float, i1} poison, float %moved, 0
  %pair = insertvalue {float, i1} %first, i1 %found, 1
  ret {float, i1} %pair
}

declare i1 @__cupel_shuffle_up_has_source(i32, i32)

declare i32 @__cupel_nvvm_shfl_sync_up_i32(i32, i32, i32, i32) convergent
define {i32, i1} @__cupel_nvvm_shfl_sync_up_i32p(i32 %mask, i32 %value, i32 %operand, i32 %control) convergent {
  %moved = call i32 @__cupel_nvvm_shfl_sync_up_i32(i32 %mask, i32 %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_up_has_source(i32 %operand, i32 %control)
  %first = insertvalue {i32, i1} poison, i32 %moved, 0
  %pair = insertvalue {i32, i1} %first, i1 %found, 1
  ret {i32, i1} %pair
}

declare float @__cupel_nvvm_shfl_sync_up_f32(i32, float, i32, i32) convergent
define {float, i1} @__cupel_nvvm_shfl_sync_up_f32p(i32 %mask, float %value, i32 %operand, i32 %control) convergent {
  %moved = call float @__cupel_nvvm_shfl_sync_up_f32(i32 %mask, float %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_up_has_source(i32 %operand, i32 %control)
  %first = insertvalue {float, i1} poison, float %moved, 0
  %pair = insertvalue {float, i1} %first, i1 %found, 1
  ret {float, i1} %pair
}

declare i1 @__cupel_shuffle_down_has_source(i32, i32)

declare i32 @__cupel_nvvm_shfl_sync_down_i32(i32, i32, i32, i32) convergent
define {i32, i1} @__cupel_nvvm_shfl_sync_down_i32p(i32 %mask, i32 %value, i32 %operand, i32 %control) convergent {
  %moved = call i32 @__cupel_nvvm_shfl_sync_down_i32(i32 %mask, i32 %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_down_has_source(i32 %operand, i32 %control)
  %first = insertvalue {i32, i1} poison, i32 %moved, 0
  %pair = insertvalue {i32, i1} %first, i1 %found, 1
  ret {i32, i1} %pair
}

declare float @__cupel_nvvm_shfl_sync_down_f32(i32, float, i32, i32) convergent
define {float, i1} @__cupel_nvvm_shfl_sync_down_f32p(i32 %mask, float %value, i32 %operand, i32 %control) convergent {
  %moved = call float @__cupel_nvvm_shfl_sync_down_f32(i32 %mask, float %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_down_has_source(i32 %operand, i32 %control)
  %first = insertvalue {float, i1} poison, float %moved, 0
  %pair = insertvalue {float, i1} %first, i1 %found, 1
  ret {float, i1} %pair
}

declare i1 @__cupel_shuffle_bfly_has_source(i32, i32)

declare i32 @__cupel_nvvm_shfl_sync_bfly_i32(i32, i32, i32, i32) convergent
define {i32, i1} @__cupel_nvvm_shfl_sync_bfly_i32p(i32 %mask, i32 %value, i32 %operand, i32 %control) convergent {
  %moved = call i32 @__cupel_nvvm_shfl_sync_bfly_i32(i32 %mask, i32 %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_bfly_has_source(i32 %operand, i32 %control)
  %first = insertvalue {i32, i1} poison, i32 %moved, 0
  %pair = insertvalue {i32, i1} %first, i1 %found, 1
  ret {i32, i1} %pair
}

declare float @__cupel_nvvm_shfl_sync_bfly_f32(i32, float, i32, i32) convergent
define {float, i1} @__cupel_nvvm_shfl_sync_bfly_f32p(i32 %mask, float %value, i32 %operand, i32 %control) convergent {
  %moved = call float @__cupel_nvvm_shfl_sync_bfly_f32(i32 %mask, float %value, i32 %operand, i32 %control)
  %found = call i1 @__cupel_shuffle_bfly_has_source(i32 %operand, i32 %control)
  %first = insertvalue {float, i1} poison, float %moved, 0
  %pair = insertvalue {float, i1} %first, i1 %found, 1
  ret {float, i1} %pair
}
