// The memory account of one run. Everything whose size the program controls is charged here
// before it is allocated, so a runaway program meets a LimitError and not the end of the heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace graphloop {

/// What memory is spent on.
enum class Use : uint8_t { kObjects, kGraph, kTensors };

class Budget {
 public:
  static constexpr int64_t kDefaultLimit = int64_t{2} << 30;

  explicit Budget(int64_t limit = kDefaultLimit) : ledger_(std::make_shared<Ledger>(limit)) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  /// Counts `bytes`, or throws LimitError and counts nothing.
  void charge(int64_t bytes, Use use = Use::kObjects) { ledger_->charge(bytes, use); }
  void release(int64_t bytes, Use use = Use::kObjects) noexcept { ledger_->add(-bytes, use); }
  /// Throws LimitError unless `bytes` more would fit: for a temporary that is about to be built.
  void require(int64_t bytes) const { ledger_->require(bytes); }

  int64_t limit() const { return ledger_->limit; }
  int64_t used() const { return ledger_->total; }
  int64_t used(Use use) const { return ledger_->by_use[static_cast<size_t>(use)]; }

 private:
  friend class Charge;

  struct Ledger {
    explicit Ledger(int64_t most) : limit(most) {}

    void require(int64_t bytes) const {
      if (bytes > limit - total) refuse(bytes);
    }
    void add(int64_t bytes, Use use) noexcept {
      total += bytes;
      by_use[static_cast<size_t>(use)] += bytes;
    }
    void charge(int64_t bytes, Use use) {
      require(bytes);
      add(bytes, use);
    }
    [[noreturn]] void refuse(int64_t bytes) const;

    int64_t limit;
    int64_t total = 0;
    std::array<int64_t, 3> by_use{};
  };

  std::shared_ptr<Ledger> ledger_;
};

/// Bytes held against a Budget for as long as this object lives. It may outlive the Budget, so a
/// result can be kept after its run has ended.
class Charge {
 public:
  Charge(Budget& budget, Use use, int64_t bytes = 0) : ledger_(budget.ledger_), use_(use) {
    resize(bytes);
  }
  Charge(Charge&& other) noexcept
      : ledger_(std::move(other.ledger_)), bytes_(other.bytes_), use_(other.use_) {}
  Charge& operator=(Charge&& other) noexcept {
    std::swap(ledger_, other.ledger_);
    std::swap(bytes_, other.bytes_);
    std::swap(use_, other.use_);
    return *this;
  }
  ~Charge() {
    if (ledger_) ledger_->add(-bytes_, use_);
  }

  /// Throws LimitError, and keeps the old size, if the new one does not fit.
  void resize(int64_t bytes) {
    ledger_->charge(bytes - bytes_, use_);
    bytes_ = bytes;
  }
  void grow(int64_t bytes) { resize(bytes_ + bytes); }
  int64_t bytes() const { return bytes_; }

 private:
  std::shared_ptr<Budget::Ledger> ledger_;
  int64_t bytes_ = 0;
  Use use_;
};

}  // namespace graphloop
