/* What the NVIDIA back end gives its device, in wire format: the PTX as a string, a count of the
 * entry's parameters, and for each the index of its [[buffer]] and a size. A size of 0 means that
 * the parameter is the buffer's address; otherwise it is so many of the buffer's bytes.
 *
 * MslcRequest.processor is "sm_80" or "sm_90"; the driver takes either on any later GPU. */
#ifndef CUPEL_MSLC_NVIDIA_ARTIFACT_H
#define CUPEL_MSLC_NVIDIA_ARTIFACT_H

#define NVIDIA_ENTRY "cupel_kernel"

enum { NVIDIA_PARAMETER_BYTES = 32764, NVIDIA_MAX_PARAMETERS = 31 };

#endif
