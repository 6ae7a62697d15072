// JSON. What is malformed, missing or of the wrong kind ends the program, with its file and name.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

class Json
{
  public:
    enum Kind { null, boolean, number, string, array, object };

    static Json parse(std::string_view text, const std::string &file);
    static Json read(const std::string &path);
    // An object with no members, if there is no such file.
    static Json read_if_there(const std::string &path);

    Kind kind = null;
    std::string name; // of this member, or of the one that holds this element

    explicit operator bool() const { return kind != null; }
    // Null for a member that is absent, and for any member of null.
    const Json &operator[](std::string_view member) const;
    const Json &require(std::string_view member) const;
    // Null has none.
    const std::vector<Json> &elements() const;
    const std::vector<Json> &members() const;

    // Null is false.
    bool flag() const;
    double real() const;
    int64_t integer(int64_t least, int64_t most) const;
    const std::string &text() const;

    // Ends the program with the file, the name and the complaint.
    [[noreturn]] void refuse(const std::string &complaint) const;

  private:
    friend class JsonParser;
    void expect(Kind wanted) const;

    std::shared_ptr<const std::string> file;
    double value = 0;
    std::string characters;
    std::vector<Json> children;
};
