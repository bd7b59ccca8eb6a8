// A C++ `try`, which Rust cannot write. unwind.rs says what it is for.

#include <exception>
#include <utility>

static thread_local std::exception_ptr caught;

// Returns whether `work` threw. A Rust panic is no `std::exception`, so it passes through.
extern "C" bool foesmith_try(void (*work)(void*), void* data) {
    try {
        work(data);
        return false;
    } catch (const std::exception&) {
        caught = std::current_exception();
        return true;
    }
}

extern "C" [[noreturn]] void foesmith_rethrow() {
    std::rethrow_exception(std::exchange(caught, nullptr));
}
