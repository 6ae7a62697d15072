// Checks that cuDNN's descriptors give back what was set, and that a bad or unsupported argument
// gives its status and writes nothing.
// nvcc: -O1 -std=c++17 -arch=sm_89 -lcudnn
#include "tensors.h"

#define BAD(call) EXPECT_STATUS(CUDNN_STATUS_BAD_PARAM, call)
#define UNSUPPORTED(call) EXPECT_STATUS(CUDNN_STATUS_NOT_SUPPORTED, call)

static const Factor one{1};
static const auto FLOAT = CUDNN_DATA_FLOAT;
static const auto KEEP_NAN = CUDNN_PROPAGATE_NAN;

static void library()
{
    int major = 0;
    CHECK(cudnnGetProperty(MAJOR_VERSION, &major));
    EXPECT(major == 9 && cudnnGetVersion() == CUDNN_VERSION);
    EXPECT(strcmp(cudnnGetErrorString(CUDNN_STATUS_BAD_PARAM), "CUDNN_STATUS_BAD_PARAM") == 0);
    BAD(cudnnCreate(nullptr));
    BAD(cudnnSetStream(nullptr, nullptr));
    char message[200];
    cudnnGetLastErrorString(message, sizeof message);
    EXPECT(strstr(message, "cudnnSetStream"));
    cudnnGetLastErrorString(message, sizeof message);
    EXPECT(!*message);
}

static void descriptors()
{
    Tensor t({1, 1, 1, 1});
    CHECK(cudnnSetTensor4dDescriptor(t.desc, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5));
    BAD(cudnnSetTensor4dDescriptor(t.desc, CUDNN_TENSOR_NCHW, FLOAT, 2, 0, 4, 5));
    BAD(cudnnSetTensor4dDescriptor(t.desc, cudnnTensorFormat_t(3), FLOAT, 2, 3, 4, 5));
    BAD(cudnnSetTensor4dDescriptorEx(t.desc, FLOAT, 2, 3, 4, 5, 60, 20, -5, 1));
    UNSUPPORTED(cudnnSetTensor4dDescriptor(t.desc, CUDNN_TENSOR_NCHW, FLOAT, 256, 256, 256, 128));
    UNSUPPORTED(cudnnSetTensor4dDescriptorEx(t.desc, FLOAT, 3, 1, 1, 1, 1 << 30, 1, 1, 1));
    UNSUPPORTED(cudnnSetTensorNdDescriptor(t.desc, FLOAT, 9, Ints(9, 1).data(), Ints(9, 1).data()));
    cudnnDataType_t type;
    Ints v(8);
    CHECK(cudnnGetTensor4dDescriptor(t.desc, &type, &v[0], &v[1], &v[2], &v[3], &v[4], &v[5], &v[6],
                                     &v[7]));
    EXPECT(type == CUDNN_DATA_HALF && v == Ints({2, 3, 4, 5, 60, 1, 15, 3}));

    Filter w({6, 3, 2, 1}, NHWC);
    cudnnTensorFormat_t format;
    int rank;
    BAD(cudnnSetFilter4dDescriptor(w.desc, FLOAT, CUDNN_TENSOR_NCHW, 6, 3, -2, 1));
    CHECK(cudnnGetFilterNdDescriptor(w.desc, 3, &type, &format, &rank, v.data()));
    EXPECT(format == CUDNN_TENSOR_NHWC && rank == 4 && v == Ints({6, 3, 2, 5, 60, 1, 15, 3}));
}

static void convolutions()
{
    Tensor x({2, 4, 5, 5}), y({2, 6, 3, 3}), wrong({2, 6, 3, 4}),
        half(y.sizes, NCHW, CUDNN_DATA_HALF);
    Filter w({6, 4, 3, 3}), large({6, 4, 6, 6});
    cudnnConvolutionDescriptor_t how;
    CHECK(cudnnCreateConvolutionDescriptor(&how));
    auto forward = [&](const void *alpha, Tensor &result, int algorithm = 0) {
        return cudnnConvolutionForward(handle, alpha, BOTH_OF(x), BOTH_OF(w), how,
                                       cudnnConvolutionFwdAlgo_t(algorithm), nullptr, 0, one,
                                       BOTH_OF(result));
    };
    BAD(forward(one, y));
    CHECK(cudnnSetConvolution2dDescriptor(how, 1, 2, 3, 4, 5, 6, CUDNN_CONVOLUTION, FLOAT));
    BAD(cudnnSetConvolution2dDescriptor(how, -1, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, FLOAT));
    BAD(cudnnSetConvolution2dDescriptor(how, 0, 0, 0, 1, 1, 1, CUDNN_CONVOLUTION, FLOAT));
    BAD(cudnnSetConvolution2dDescriptor(how, 0, 0, 1, 1, 1, 0, CUDNN_CONVOLUTION, FLOAT));
    BAD(cudnnSetConvolutionGroupCount(how, 0));
    Ints v(6);
    cudnnConvolutionMode_t mode;
    cudnnDataType_t type;
    CHECK(cudnnGetConvolution2dDescriptor(how, &v[0], &v[1], &v[2], &v[3], &v[4], &v[5], &mode,
                                          &type));
    EXPECT(v == Ints({1, 2, 3, 4, 5, 6}) && mode == CUDNN_CONVOLUTION && type == FLOAT);

    CHECK(cudnnSetConvolution2dDescriptor(how, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, FLOAT));
    BAD(cudnnGetConvolution2dForwardOutputDim(how, x.desc, large.desc, &v[0], &v[1], &v[2], &v[3]));
    EXPECT(v[0] == 1);
    BAD(forward(nullptr, y));
    BAD(forward(one, wrong));
    BAD(forward(one, half));
    BAD(forward(one, y, CUDNN_CONVOLUTION_FWD_ALGO_COUNT));
    BAD(cudnnConvolutionBackwardData(handle, one, BOTH_OF(w), BOTH_OF(wrong), how,
                                     CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, nullptr, 0, one,
                                     BOTH_OF(x)));
    BAD(cudnnConvolutionBackwardFilter(handle, one, x.desc, nullptr, BOTH_OF(y), how,
                                       CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, nullptr, 0, one,
                                       BOTH_OF(w)));
    BAD(cudnnConvolutionBackwardBias(handle, one, BOTH_OF(y), one, BOTH_OF(wrong)));
    CHECK(cudnnSetConvolutionGroupCount(how, 2));
    BAD(forward(one, y));
    CHECK(cudnnSetConvolutionGroupCount(how, 1));
    CHECK(cudnnSetConvolution2dDescriptor(how, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION,
                                          CUDNN_DATA_INT32));
    UNSUPPORTED(forward(one, y));
    for (Tensor *untouched : {&x, &y, &wrong, &half, (Tensor *)&w})
        EXPECT_HOLDS(*untouched);
    CHECK(cudnnDestroyConvolutionDescriptor(how));
}

static void layers()
{
    Tensor x({2, 4, 5, 5}), y(x.sizes), wrong({2, 3, 5, 5}), channels({1, 4, 1, 1}), bytes(x.sizes);
    CHECK(cudnnSetTensor4dDescriptor(bytes.desc, CUDNN_TENSOR_NCHW, CUDNN_DATA_INT8, 2, 4, 5, 5));
    BAD(cudnnAddTensor(handle, one, BOTH_OF(wrong), one, BOTH_OF(y)));
    BAD(cudnnAddTensor(nullptr, one, BOTH_OF(x), one, BOTH_OF(y)));
    BAD(cudnnTransformTensor(handle, one, BOTH_OF(channels), one, BOTH_OF(y)));
    UNSUPPORTED(cudnnTransformTensor(handle, one, BOTH_OF(bytes), one, BOTH_OF(y)));
    BAD(cudnnSetTensor(handle, BOTH_OF(y), nullptr));
    BAD(cudnnSoftmaxForward(handle, CUDNN_SOFTMAX_LOG, CUDNN_SOFTMAX_MODE_CHANNEL, one,
                            BOTH_OF(wrong), one, BOTH_OF(y)));
    BAD(cudnnSoftmaxForward(handle, cudnnSoftmaxAlgorithm_t(3), CUDNN_SOFTMAX_MODE_CHANNEL, one,
                            BOTH_OF(x), one, BOTH_OF(y)));

    cudnnActivationDescriptor_t activation;
    CHECK(cudnnCreateActivationDescriptor(&activation));
    BAD(cudnnSetActivationDescriptor(activation, cudnnActivationMode_t(7), KEEP_NAN, 0));
    CHECK(cudnnSetActivationDescriptor(activation, CUDNN_ACTIVATION_IDENTITY, KEEP_NAN, 0));
    BAD(cudnnActivationForward(handle, activation, one, BOTH_OF(x), one, BOTH_OF(y)));

    cudnnPoolingDescriptor_t pooling;
    CHECK(cudnnCreatePoolingDescriptor(&pooling));
    BAD(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, KEEP_NAN, 2, 2, 0, 0, 0, 1));
    CHECK(cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, KEEP_NAN, 1, 1, 0, 0, 1, 1));
    BAD(cudnnPoolingForward(handle, pooling, one, BOTH_OF(wrong), one, BOTH_OF(y)));
    BAD(cudnnPoolingBackward(handle, pooling, one, BOTH_OF(x), BOTH_OF(x), nullptr, nullptr, one,
                             BOTH_OF(y)));
    CHECK(cudnnDestroyPoolingDescriptor(pooling));

    auto train = [&](Tensor &parameters, double epsilon, void *mean) {
        return cudnnBatchNormalizationForwardTraining(
            handle, CUDNN_BATCHNORM_SPATIAL, one, one, BOTH_OF(x), BOTH_OF(y), BOTH_OF(parameters),
            parameters.data, 1, mean, nullptr, epsilon, nullptr, nullptr);
    };
    BAD(train(wrong, 1, nullptr));
    BAD(train(channels, -1, nullptr));
    BAD(train(channels, 1, channels.data));
    size_t size = 7;
    UNSUPPORTED(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
        handle, CUDNN_BATCHNORM_SPATIAL, CUDNN_BATCHNORM_OPS_BN_ACTIVATION, activation, x.desc,
        &size));
    EXPECT(size == 7);
    CHECK(cudnnDestroyActivationDescriptor(activation));

    cudnnLRNDescriptor_t lrn;
    CHECK(cudnnCreateLRNDescriptor(&lrn));
    BAD(cudnnSetLRNDescriptor(lrn, CUDNN_LRN_MAX_N + 1, 1, 1, 1));
    BAD(cudnnSetLRNDescriptor(lrn, 3, 1, 1, 0));
    CHECK(cudnnDestroyLRNDescriptor(lrn));

    cudnnReduceTensorDescriptor_t reduction;
    CHECK(cudnnCreateReduceTensorDescriptor(&reduction));
    CHECK(cudnnSetReduceTensorDescriptor(reduction, CUDNN_REDUCE_TENSOR_MAX, FLOAT, KEEP_NAN,
                                         CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
                                         CUDNN_32BIT_INDICES));
    BAD(cudnnReduceTensor(handle, reduction, y.data, 15, nullptr, 0, one, BOTH_OF(x), one,
                          BOTH_OF(channels)));
    BAD(cudnnGetReductionWorkspaceSize(handle, reduction, x.desc, wrong.desc, &size));
    CHECK(cudnnDestroyReduceTensorDescriptor(reduction));

    cudnnDropoutDescriptor_t dropout;
    CHECK(cudnnCreateDropoutDescriptor(&dropout));
    BAD(cudnnSetDropoutDescriptor(dropout, handle, 1.5, nullptr, 0, 1));
    BAD(cudnnSetDropoutDescriptor(dropout, handle, 0.5, y.data, 1, 1));
    BAD(cudnnDropoutForward(handle, dropout, BOTH_OF(x), BOTH_OF(y), wrong.data, 100));
    BAD(cudnnDropoutBackward(handle, dropout, BOTH_OF(x), BOTH_OF(y), wrong.data, 1));
    CHECK(cudnnDestroyDropoutDescriptor(dropout));
    for (Tensor *untouched : {&y, &wrong, &channels})
        EXPECT_HOLDS(*untouched);
}

int main()
{
    CHECK(cudnnCreate(&handle));
    run_typed_trials("library", 1, library);
    run_typed_trials("descriptors", 1, descriptors);
    run_typed_trials("convolutions", 1, convolutions);
    run_typed_trials("layers", 1, layers);
    CHECK(cudnnDestroy(handle));
    return failures != 0;
}
