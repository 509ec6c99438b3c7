// Hands the user a file.

export function download(name: string, contents: string | Uint8Array): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([contents as BlobPart]));
  link.click();
  // The browser reads the URL after this task, and has no event for when it is done.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
