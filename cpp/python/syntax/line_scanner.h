// Follows strings, comments and brackets from line to line, in text that may not parse.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace graphloop::python {

class LineScanner {
 public:
  bool at_statement() const { return quote_.empty() && depth_ == 0 && !continued_; }

  // Calls `on_code` with the offset of each character that is in no string or comment.
  template <typename OnCode>
  void scan(std::string_view line, OnCode on_code) {
    size_t i = 0;
    for (; i < line.size() && (!quote_.empty() || line[i] != '#'); ++i) {
      if (!quote_.empty()) {
        i += skip_in_string(line.substr(i));
      } else if (line[i] == '"' || line[i] == '\'') {
        quote_.assign(line.substr(i).starts_with(std::string(3, line[i])) ? 3 : 1, line[i]);
        i += quote_.size() - 1;
      } else {
        if (line[i] == '(' || line[i] == '[' || line[i] == '{') ++depth_;
        if (line[i] == ')' || line[i] == ']' || line[i] == '}') depth_ = std::max(0, depth_ - 1);
        on_code(i);
      }
    }
    continued_ = i >= line.size() && line.ends_with('\\');
    if (quote_.size() == 1 && !continued_) quote_.clear();
  }
  void scan(std::string_view line) {
    scan(line, [](size_t) {});
  }
  bool in_string() const { return !quote_.empty(); }

 private:
  // How many characters after the first belong with it.
  size_t skip_in_string(std::string_view rest) {
    if (rest[0] == '\\') return 1;
    return rest.starts_with(quote_) ? std::exchange(quote_, "").size() - 1 : 0;
  }

  std::string quote_;
  int depth_ = 0;
  bool continued_ = false;
};

}  // namespace graphloop::python
