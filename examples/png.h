// Writes a PNG file, without compression.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

inline std::string big_endian(uint32_t number)
{
    return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

inline std::string png_chunk(const char *type, const std::string &data)
{
    uint32_t crc = ~0u;
    for (unsigned char byte : type + data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return big_endian(data.size()) + type + data + big_endian(~crc);
}

// Three bytes for each pixel, and fewer than 21,845 pixels in a row.
inline bool write_png(const char *path, const unsigned char *pixels, int width, int height)
{
    std::string stream = "\x78\x01";
    uint32_t low = 1, high = 0;
    for (int y = 0; y < height; y++) {
        std::string row = '\0' + std::string((const char *)pixels + 3 * y * width, 3 * width);
        size_t size = row.size();
        stream +=
            {char(y == height - 1), char(size), char(size >> 8), char(~size), char(~size >> 8)};
        stream += row;
        for (unsigned char byte : row) {
            low = (low + byte) % 65521;
            high = (high + low) % 65521;
        }
    }
    std::string header = big_endian(width) + big_endian(height) + std::string{8, 2, 0, 0, 0};
    std::string png = "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", header) +
                      png_chunk("IDAT", stream + big_endian(high << 16 | low)) +
                      png_chunk("IEND", "");
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool whole = fwrite(png.data(), 1, png.size(), file) == png.size();
    if (!fclose(file) && whole)
        return true;
    remove(path);
    return false;
}
