// Moves a dense operand into shared memory, a step of the depth at a time, through registers.
#ifndef CUPEL_LIBS_CUBLAS_KERNELS_PANEL_CUH
#define CUPEL_LIBS_CUBLAS_KERNELS_PANEL_CUH

#include "libs/cublas/kernels/operation.cuh"

// Width rows of A or columns of B, by Depth. A line runs along the depth or else along the width.
// Its padding spreads the lines over the banks.
template <class Element, int Width, int Depth, bool DepthLines> struct alignas(16) Panel {
    static constexpr int Chunk = 16 / sizeof(Element);
    static constexpr int Lines = DepthLines ? Width : Depth, Length = DepthLines ? Depth : Width;
    static constexpr int Stride = Length + Chunk;
    Element at[Lines][Stride];
};

template <class Target> class PanelLoader;

// Each thread carries a few chunks of 16 bytes, which are runs of elements in the operand. If runs
// lie along the panel's lines, a chunk is stored whole. If not, it is spread over several lines.
template <class Element, int Width, int Depth, bool DepthLines>
class PanelLoader<Panel<Element, Width, Depth, DepthLines>>
{
    using Target = Panel<Element, Width, Depth, DepthLines>;
    static constexpr int Chunk = Target::Chunk, Length = Target::Length;
    static constexpr int Count = Width * Depth / Chunk / Threads;
    static_assert(Count > 0 && Threads % (2 * Length) == 0);
    // How far apart a thread's chunks are, in lines.
    static constexpr int LineStep = Threads * Chunk / Length;

  public:
    // `origin` is the operand's element at the start of the width and of the depth.
    DEVICE PanelLoader(const Element *origin, int64_t width_step, int64_t depth_step, int64_t width,
                       bool conjugates)
        : width(least<int64_t>(width, Width)), depth_runs(depth_step == 1), conjugates(conjugates)
    {
        unsigned thread = threadIdx.y * WarpSize + threadIdx.x;
        // Two lanes share each run that crosses the lines, to fill a sector of 32 bytes.
        line = is_along() ? thread / (Length / Chunk)
                          : (thread / (2 * Length) * 2 + thread % 2) * Chunk;
        place = is_along() ? thread % (Length / Chunk) * Chunk : thread / 2 % Length;
        int64_t line_step = DepthLines ? width_step : depth_step,
                place_step = DepthLines ? depth_step : width_step;
        source = origin + line * line_step + place * place_step;
        chunk_step = LineStep * line_step;
        advance = Depth * depth_step;
        is_regular = width >= Width && (depth_runs ? width_step : depth_step) % Chunk == 0 &&
                     reinterpret_cast<uintptr_t>(origin) % 16 == 0;
    }

    // Loads the next step, of which `depth` exists. What lies outside the operand is zero.
    DEVICE void fetch(int depth)
    {
        if (is_regular && depth >= Depth) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                chunks[i] = *reinterpret_cast<const uint4 *>(source + i * chunk_step);
        } else {
#pragma unroll
            for (int i = 0; i < Count; i++) {
                int lines_left = (DepthLines ? width : depth) - line - i * LineStep;
                int places_left = (DepthLines ? depth : width) - place;
                int count = is_along() ? (lines_left > 0 ? places_left : 0)
                                       : (places_left > 0 ? lines_left : 0);
                Element elements[Chunk];
#pragma unroll
                for (int j = 0; j < Chunk; j++)
                    elements[j] = j < count ? source[i * chunk_step + j] : Element{};
                __builtin_memcpy(&chunks[i], elements, sizeof elements);
            }
        }
        source += advance;
    }

    DEVICE void deposit(Target &panel)
    {
        if constexpr (is_complex<Element>)
#pragma unroll
            for (uint4 &chunk : chunks)
                chunk.y ^= unsigned(conjugates) << 31, chunk.w ^= unsigned(conjugates) << 31;
        if (is_along()) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                *reinterpret_cast<uint4 *>(&panel.at[line + i * LineStep][place]) = chunks[i];
            return;
        }
#pragma unroll
        for (int i = 0; i < Count; i++) {
            Element elements[Chunk];
            __builtin_memcpy(elements, &chunks[i], sizeof elements);
#pragma unroll
            for (int j = 0; j < Chunk; j++)
                panel.at[line + i * LineStep + j][place] = elements[j];
        }
    }

  private:
    const Element *source;
    int64_t chunk_step, advance;
    int width, line, place;
    bool depth_runs, conjugates, is_regular;
    uint4 chunks[Count];

    DEVICE bool is_along() const { return depth_runs == DepthLines; }
};

#endif
