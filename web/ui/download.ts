// Hands the user a file.

export function download(name: string, contents: string | Uint8Array): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([contents as BlobPart]));
  link.click();
  // The browser reads the URL only after this task, and gives no word of when it has.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
