#include "runtime/capture.h"

cudaError_t capture_add(Stream *s, const Work *w)
{
    (void)s, (void)w;
    return runtime_unsupported("capture");
}
cudaError_t capture_mark(Stream *s, CaptureMark *m)
{
    (void)s, (void)m;
    return runtime_unsupported("capture");
}
cudaError_t capture_join(Stream *s, const CaptureMark *m)
{
    (void)s, (void)m;
    return runtime_unsupported("capture");
}
cudaError_t capture_invalidate(Stream *s, cudaError_t status)
{
    (void)s;
    return status;
}
void capture_abandon(Stream *s)
{
    (void)s;
}
bool capture_mark_is_live(const CaptureMark *m)
{
    return m->capture_id;
}
void capture_mark_clear(CaptureMark *m)
{
    m->capture_id = 0;
}
cudaError_t capture_check_unsafe_call(void)
{
    return cudaSuccess;
}
cudaError_t capture_check_legacy_use(const Context *c)
{
    (void)c;
    return cudaSuccess;
}
cudaError_t capture_check_context_wait(const Context *c)
{
    (void)c;
    return cudaSuccess;
}
cudaError_t capture_check_mark_unobserved(const CaptureMark *m)
{
    (void)m;
    return cudaSuccess;
}
