// How each kind of dataset gives its next element. The comments say what its fields hold.
#pragma once

#include "exec/data/dataset.h"

namespace graphloop::exec::data {

using Next = std::optional<Element>;

Next next_whole(Reader& reader, Cursor& cursor);     ///< `tensors`, once.
Next next_slice(Reader& reader, Cursor& cursor);     ///< The rows of `tensors`.
Next next_in_range(Reader& reader, Cursor& cursor);  ///< Start, step and dtype.
Next next_batch(Reader& reader, Cursor& cursor);     ///< Size, and whether to drop a short one.
Next next_unbatched(Reader& reader, Cursor& cursor);
Next next_shuffled(Reader& reader, Cursor& cursor);  ///< Buffer size, and the seeds unless `seeds`.
Next next_repeated(Reader& reader, Cursor& cursor);  ///< Count, or negative for ever.
Next next_strided(Reader& reader, Cursor& cursor);   ///< First, stride, and count or negative.
Next next_cached(Reader& reader, Cursor& cursor);
Next next_joined(Reader& reader, Cursor& cursor);
Next next_zipped(Reader& reader, Cursor& cursor);
Next next_mapped(Reader& reader, Cursor& cursor);
Next next_flat_mapped(Reader& reader, Cursor& cursor);
Next next_filtered(Reader& reader, Cursor& cursor);
Next next_while(Reader& reader, Cursor& cursor);
Next next_from_python(Reader& reader, Cursor& cursor);  ///< `token`, and its inputs as `tensors`.
Next next_scanned(Reader& reader, Cursor& cursor);      ///< `tensors` is the first state.

}  // namespace graphloop::exec::data
