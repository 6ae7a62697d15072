/* The rounding modes that conversions take as an argument. */
#ifndef CUPEL_DEVICE_TYPES_H
#define CUPEL_DEVICE_TYPES_H

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#endif
