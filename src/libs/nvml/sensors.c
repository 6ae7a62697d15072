/* Monitors poll these, and expect some to be missing, so they fail without a word. They are weak,
 * which keeps them out of `cupel surface`. */
#include <nvml.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define NO_SENSOR(name, ...)                                                  \
    __attribute__((weak)) nvmlReturn_t name(nvmlDevice_t device, __VA_ARGS__) \
    {                                                                         \
        return NVML_ERROR_NOT_SUPPORTED;                                      \
    }

NO_SENSOR(nvmlDeviceGetUtilizationRates, nvmlUtilization_t *rates)
NO_SENSOR(nvmlDeviceGetTemperature, nvmlTemperatureSensors_t sensor, unsigned int *degrees)
NO_SENSOR(nvmlDeviceGetTemperatureThreshold, nvmlTemperatureThresholds_t threshold,
          unsigned int *degrees)
NO_SENSOR(nvmlDeviceGetPowerUsage, unsigned int *milliwatts)
NO_SENSOR(nvmlDeviceGetPowerManagementLimit, unsigned int *milliwatts)
NO_SENSOR(nvmlDeviceGetEnforcedPowerLimit, unsigned int *milliwatts)
NO_SENSOR(nvmlDeviceGetTotalEnergyConsumption, unsigned long long *millijoules)
NO_SENSOR(nvmlDeviceGetClockInfo, nvmlClockType_t clock, unsigned int *megahertz)
NO_SENSOR(nvmlDeviceGetMaxClockInfo, nvmlClockType_t clock, unsigned int *megahertz)
NO_SENSOR(nvmlDeviceGetFanSpeed, unsigned int *percent)
NO_SENSOR(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long *reasons)
NO_SENSOR(nvmlDeviceGetCurrentClocksEventReasons, unsigned long long *reasons)
NO_SENSOR(nvmlDeviceGetPerformanceState, nvmlPstates_t *state)
NO_SENSOR(nvmlDeviceGetSamples, nvmlSamplingType_t kind, unsigned long long since,
          nvmlValueType_t *type, unsigned int *count, nvmlSample_t *samples)
