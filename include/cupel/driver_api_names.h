/* The symbol behind each name of the driver API: the newest version of the call, and under
 * --default-stream per-thread the form for which stream 0 is the calling thread's own. */
#ifndef CUPEL_DRIVER_API_NAMES_H
#define CUPEL_DRIVER_API_NAMES_H

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUPEL_PTDS(symbol) symbol##_ptds
#define CUPEL_PTSZ(symbol) symbol##_ptsz
#else
#define CUPEL_PTDS(symbol) symbol
#define CUPEL_PTSZ(symbol) symbol
#endif

#define cuGetProcAddress cuGetProcAddress_v2
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuCtxCreate cuCtxCreate_v4
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuLaunchKernel CUPEL_PTSZ(cuLaunchKernel)
#define cuLaunchKernelEx CUPEL_PTSZ(cuLaunchKernelEx)
#define cuLaunchCooperativeKernel CUPEL_PTSZ(cuLaunchCooperativeKernel)
#define cuLaunchHostFunc CUPEL_PTSZ(cuLaunchHostFunc)
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamGetFlags CUPEL_PTSZ(cuStreamGetFlags)
#define cuStreamGetPriority CUPEL_PTSZ(cuStreamGetPriority)
#define cuStreamGetId CUPEL_PTSZ(cuStreamGetId)
#define cuStreamGetDevice CUPEL_PTSZ(cuStreamGetDevice)
#define cuStreamGetCtx CUPEL_PTSZ(cuStreamGetCtx)
#define cuStreamGetCtx_v2 CUPEL_PTSZ(cuStreamGetCtx_v2)
#define cuStreamQuery CUPEL_PTSZ(cuStreamQuery)
#define cuStreamSynchronize CUPEL_PTSZ(cuStreamSynchronize)
#define cuStreamWaitEvent CUPEL_PTSZ(cuStreamWaitEvent)
#define cuStreamAddCallback CUPEL_PTSZ(cuStreamAddCallback)
#define cuStreamAttachMemAsync CUPEL_PTSZ(cuStreamAttachMemAsync)
#define cuEventDestroy cuEventDestroy_v2
#define cuEventRecord CUPEL_PTSZ(cuEventRecord)
#define cuEventRecordWithFlags CUPEL_PTSZ(cuEventRecordWithFlags)
#define cuEventElapsedTime cuEventElapsedTime_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemFree cuMemFree_v2
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemAdvise cuMemAdvise_v2
#define cuMemPrefetchAsync CUPEL_PTSZ(cuMemPrefetchAsync_v2)
#define cuMemAllocAsync CUPEL_PTSZ(cuMemAllocAsync)
#define cuMemAllocFromPoolAsync CUPEL_PTSZ(cuMemAllocFromPoolAsync)
#define cuMemFreeAsync CUPEL_PTSZ(cuMemFreeAsync)
#define cuArrayCreate cuArrayCreate_v2
#define cuArray3DCreate cuArray3DCreate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuMemcpy CUPEL_PTDS(cuMemcpy)
#define cuMemcpyAsync CUPEL_PTSZ(cuMemcpyAsync)
#define cuMemcpyHtoD CUPEL_PTDS(cuMemcpyHtoD_v2)
#define cuMemcpyHtoDAsync CUPEL_PTSZ(cuMemcpyHtoDAsync_v2)
#define cuMemcpyDtoH CUPEL_PTDS(cuMemcpyDtoH_v2)
#define cuMemcpyDtoHAsync CUPEL_PTSZ(cuMemcpyDtoHAsync_v2)
#define cuMemcpyDtoD CUPEL_PTDS(cuMemcpyDtoD_v2)
#define cuMemcpyDtoDAsync CUPEL_PTSZ(cuMemcpyDtoDAsync_v2)
#define cuMemcpyPeer CUPEL_PTDS(cuMemcpyPeer)
#define cuMemcpyPeerAsync CUPEL_PTSZ(cuMemcpyPeerAsync)
#define cuMemcpyHtoA CUPEL_PTDS(cuMemcpyHtoA_v2)
#define cuMemcpyHtoAAsync CUPEL_PTSZ(cuMemcpyHtoAAsync_v2)
#define cuMemcpyAtoH CUPEL_PTDS(cuMemcpyAtoH_v2)
#define cuMemcpyAtoHAsync CUPEL_PTSZ(cuMemcpyAtoHAsync_v2)
#define cuMemcpyDtoA CUPEL_PTDS(cuMemcpyDtoA_v2)
#define cuMemcpyAtoD CUPEL_PTDS(cuMemcpyAtoD_v2)
#define cuMemcpyAtoA CUPEL_PTDS(cuMemcpyAtoA_v2)
#define cuMemcpy2D CUPEL_PTDS(cuMemcpy2D_v2)
#define cuMemcpy2DUnaligned CUPEL_PTDS(cuMemcpy2DUnaligned_v2)
#define cuMemcpy2DAsync CUPEL_PTSZ(cuMemcpy2DAsync_v2)
#define cuMemcpy3D CUPEL_PTDS(cuMemcpy3D_v2)
#define cuMemcpy3DAsync CUPEL_PTSZ(cuMemcpy3DAsync_v2)
#define cuMemcpy3DPeer CUPEL_PTDS(cuMemcpy3DPeer)
#define cuMemcpy3DPeerAsync CUPEL_PTSZ(cuMemcpy3DPeerAsync)
#define cuMemcpyBatchAsync CUPEL_PTSZ(cuMemcpyBatchAsync_v2)
#define cuMemsetD8 CUPEL_PTDS(cuMemsetD8_v2)
#define cuMemsetD8Async CUPEL_PTSZ(cuMemsetD8Async)
#define cuMemsetD16 CUPEL_PTDS(cuMemsetD16_v2)
#define cuMemsetD16Async CUPEL_PTSZ(cuMemsetD16Async)
#define cuMemsetD32 CUPEL_PTDS(cuMemsetD32_v2)
#define cuMemsetD32Async CUPEL_PTSZ(cuMemsetD32Async)
#define cuMemsetD2D8 CUPEL_PTDS(cuMemsetD2D8_v2)
#define cuMemsetD2D8Async CUPEL_PTSZ(cuMemsetD2D8Async)
#define cuMemsetD2D16 CUPEL_PTDS(cuMemsetD2D16_v2)
#define cuMemsetD2D16Async CUPEL_PTSZ(cuMemsetD2D16Async)
#define cuMemsetD2D32 CUPEL_PTDS(cuMemsetD2D32_v2)
#define cuMemsetD2D32Async CUPEL_PTSZ(cuMemsetD2D32Async)
#define cuStreamBeginCapture CUPEL_PTSZ(cuStreamBeginCapture_v2)
#define cuStreamEndCapture CUPEL_PTSZ(cuStreamEndCapture)
#define cuStreamIsCapturing CUPEL_PTSZ(cuStreamIsCapturing)
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphUpload CUPEL_PTSZ(cuGraphUpload)
#define cuGraphLaunch CUPEL_PTSZ(cuGraphLaunch)
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuTexRefGetAddress cuTexRefGetAddress_v2
#define cuTexRefSetAddress cuTexRefSetAddress_v2
#define cuTexRefSetAddress2D cuTexRefSetAddress2D_v3
#define cuGraphicsResourceGetMappedPointer cuGraphicsResourceGetMappedPointer_v2
#define cuGraphicsResourceSetMapFlags cuGraphicsResourceSetMapFlags_v2

#endif
