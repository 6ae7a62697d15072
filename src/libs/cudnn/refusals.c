/* The entry points of the parts that are missing, which programs link against. */
#include "libs/common/library.h"

/* Without cudnn.h, so that none needs its parameters spelled out. */
#pragma GCC visibility push(default)
enum { NOT_SUPPORTED = 3000 };
#define REFUSE(name) LIBRARY_REFUSAL(int, NOT_SUPPORTED, cudnn##name, (void))
#define OBJECT(Name) REFUSE(Create##Name##Descriptor) REFUSE(Destroy##Name##Descriptor)
#define PASSES(Name) REFUSE(Name##Forward) REFUSE(Name##Backward)

REFUSE(BackendCreateDescriptor)
REFUSE(BackendDestroyDescriptor)
REFUSE(BackendInitialize)
REFUSE(BackendFinalize)
REFUSE(BackendSetAttribute)
REFUSE(BackendGetAttribute)
REFUSE(BackendExecute)

OBJECT(RNN)
OBJECT(RNNData)
REFUSE(SetRNNDescriptor_v8)
REFUSE(GetRNNDescriptor_v8)
REFUSE(SetRNNDataDescriptor)
REFUSE(GetRNNDataDescriptor)
REFUSE(GetRNNTempSpaceSizes)
REFUSE(GetRNNWeightSpaceSize)
REFUSE(GetRNNWeightParams)
REFUSE(RNNForward)
REFUSE(RNNBackwardData_v8)
REFUSE(RNNBackwardWeights_v8)

OBJECT(Attn)
OBJECT(SeqData)
REFUSE(SetAttnDescriptor)
REFUSE(SetSeqDataDescriptor)
REFUSE(GetMultiHeadAttnBuffers)
REFUSE(GetMultiHeadAttnWeights)
REFUSE(MultiHeadAttnForward)
REFUSE(MultiHeadAttnBackwardData)
REFUSE(MultiHeadAttnBackwardWeights)

OBJECT(CTCLoss)
REFUSE(SetCTCLossDescriptor)
REFUSE(SetCTCLossDescriptorEx)
REFUSE(SetCTCLossDescriptor_v8)
REFUSE(SetCTCLossDescriptor_v9)
REFUSE(GetCTCLossWorkspaceSize)
REFUSE(GetCTCLossWorkspaceSize_v8)
REFUSE(CTCLoss)
REFUSE(CTCLoss_v8)

OBJECT(SpatialTransformer)
REFUSE(SetSpatialTransformerNdDescriptor)
PASSES(SpatialTfGridGenerator)
PASSES(SpatialTfSampler)

PASSES(DivisiveNormalization)
REFUSE(DeriveNormTensorDescriptor)
REFUSE(NormalizationForwardInference)
REFUSE(NormalizationForwardTraining)
REFUSE(NormalizationBackward)

OBJECT(TensorTransform)
REFUSE(SetTensorTransformDescriptor)
REFUSE(TransformTensorEx)
REFUSE(TransformFilter)
REFUSE(ReorderFilterAndBias)
REFUSE(Im2Col)
#pragma GCC visibility pop
