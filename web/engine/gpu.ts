// The engine's WebGPU device (cpp/exec/webgpu/device.h), over the browser's API. It moves bytes
// and runs shaders; what to run is all decided in C++.
import { SHADER_PACK } from "#packs";
import { download } from "./python.ts";

// The specification's values. Node has no globals for them.
const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 };
const MAP_READ = 1;
const ERROR_KINDS: GPUErrorFilter[] = ["validation", "out-of-memory", "internal"];
/** A device gets the least that any adapter has, unless it asks for more. */
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
] as const;
/** Shaders count elements in 32 bits, some of them signed. */
const MOST_BINDING_BYTES = 2 ** 32;
const PARAMETER_BYTES = 65536;
const PARAMETER_ALIGNMENT = 256;

/** The declarations of cpp/exec/webgpu/shaders, by name. */
type Library = Map<string, string>;

/** A shader, with the declarations that it names, directly or not. */
function linked(code: string, library: Library): string {
  const parts = new Set([code]);
  for (const part of parts) {
    for (const [name] of part.matchAll(/\w+/g)) parts.add(library.get(name) ?? code);
  }
  return [...parts].join("\n");
}

export class GpuHost {
  readonly name: string;
  readonly software: boolean;
  readonly maxBindingBytes: number;
  readonly maxWorkgroups: number;
  readonly maxBuffers: number;
  /** Why results can no longer be trusted, or "". */
  failure = "";

  readonly #device: GPUDevice;
  readonly #library: Library;
  readonly #parameters: GPUBuffer;
  readonly #buffers = new Map<number, GPUBuffer>();
  readonly #pipelines = new Map<string, GPUComputePipeline>();
  readonly #reads = new Map<number, GPUBuffer>();
  /** Dispatches are submitted together, each with its own stretch of the parameters. */
  #batch?: { encoder: GPUCommandEncoder; pass: GPUComputePassEncoder };
  readonly #batchParameters = new Uint32Array(PARAMETER_BYTES / 4);
  #batchBytes = 0;
  #lastBuffer = 0;
  #lastTicket = 0;
  #doneTicket = 0;
  #settled: Promise<void> = Promise.resolve();

  constructor(device: GPUDevice, info: GPUAdapterInfo, library: Library) {
    this.name = info.description || [info.vendor, info.architecture].join(" ").trim() || "a GPU";
    this.software = info.isFallbackAdapter || /swiftshader|llvmpipe|basic render/i.test(this.name);
    const { limits } = device;
    this.maxBindingBytes = Math.min(
      limits.maxStorageBufferBindingSize,
      limits.maxBufferSize,
      MOST_BINDING_BYTES,
    );
    this.maxWorkgroups = limits.maxComputeWorkgroupsPerDimension;
    this.maxBuffers = limits.maxStorageBuffersPerShaderStage;
    this.#device = device;
    this.#library = library;
    device.lost.then(({ message }) => {
      this.failure ||= `the GPU was lost: ${message}`;
    });
    this.#watchErrors();
    const usage = USAGE.uniform | USAGE.copyTarget;
    this.#parameters = device.createBuffer({ size: PARAMETER_BYTES, usage });
  }

  create(size: number): number {
    const usage = USAGE.storage | USAGE.copySource | USAGE.copyTarget;
    this.#buffers.set(++this.#lastBuffer, this.#device.createBuffer({ size, usage }));
    return this.#lastBuffer;
  }

  destroy(buffer: number): void {
    this.#submit();
    this.#buffer(buffer).destroy();
    this.#buffers.delete(buffer);
  }

  write(buffer: number, offset: number, bytes: Uint8Array<ArrayBuffer>): void {
    this.#submit();
    this.#device.queue.writeBuffer(this.#buffer(buffer), offset, bytes);
  }

  dispatch(
    wgsl: string,
    parameters: Uint32Array<ArrayBuffer>,
    buffers: Uint32Array,
    workgroups: number,
  ): void {
    const size = parameters.byteLength;
    if (this.#batchBytes + size > PARAMETER_BYTES) this.#submit();
    const offset = this.#batchBytes;
    this.#batchParameters.set(parameters, offset / 4);
    this.#batchBytes += Math.ceil(size / PARAMETER_ALIGNMENT) * PARAMETER_ALIGNMENT;

    const pipeline = this.#pipeline(wgsl);
    const storage = Array.from(buffers, (buffer) => ({ buffer: this.#buffer(buffer) }));
    const resources = [{ buffer: this.#parameters, offset, size }, ...storage];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const layout = pipeline.getBindGroupLayout(0);
    const pass = this.#pass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(workgroups);
  }

  fence(): number {
    this.#submit();
    return this.#ticket(this.#device.queue.onSubmittedWorkDone());
  }

  read(buffer: number, size: number): number {
    this.#submit();
    const staging = this.#device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
    const encoder = this.#device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.#buffer(buffer), 0, staging, 0, size);
    this.#device.queue.submit([encoder.finish()]);
    const ticket = this.#ticket(staging.mapAsync(MAP_READ));
    this.#reads.set(ticket, staging);
    return ticket;
  }

  isDone(ticket: number): boolean {
    return ticket <= this.#doneTicket;
  }

  take(ticket: number, bytes: Uint8Array): void {
    const staging = this.#reads.get(ticket);
    if (!staging) throw new Error(`Ticket ${ticket} has nothing to take.`);
    bytes.set(new Uint8Array(staging.getMappedRange()));
    staging.destroy();
    this.#reads.delete(ticket);
  }

  /** Resolves when every ticket so far is done. */
  settled(): Promise<void> {
    return this.#settled;
  }

  close(): void {
    this.#batch = undefined;
    this.#device.destroy();
  }

  #pass(): GPUComputePassEncoder {
    if (!this.#batch) {
      const encoder = this.#device.createCommandEncoder();
      this.#batch = { encoder, pass: encoder.beginComputePass() };
    }
    return this.#batch.pass;
  }

  #submit(): void {
    if (!this.#batch) return;
    const { queue } = this.#device;
    this.#batch.pass.end();
    queue.writeBuffer(this.#parameters, 0, this.#batchParameters, 0, this.#batchBytes / 4);
    queue.submit([this.#batch.encoder.finish()]);
    this.#batch = undefined;
    this.#batchBytes = 0;
  }

  #buffer(id: number): GPUBuffer {
    const buffer = this.#buffers.get(id);
    if (!buffer) throw new Error(`There is no GPU buffer ${id}.`);
    return buffer;
  }

  #pipeline(code: string): GPUComputePipeline {
    let pipeline = this.#pipelines.get(code);
    if (!pipeline) {
      const module = this.#device.createShaderModule({ code: linked(code, this.#library) });
      const compute = { module, entryPoint: "main" };
      pipeline = this.#device.createComputePipeline({ layout: "auto", compute });
      this.#pipelines.set(code, pipeline);
    }
    return pipeline;
  }

  #watchErrors(): void {
    for (const kind of ERROR_KINDS) this.#device.pushErrorScope(kind);
  }

  /** A rejected call does nothing and says so only later, so a ticket waits for that word too. */
  #ticket(work: Promise<unknown>): number {
    const ticket = ++this.#lastTicket;
    const errors = ERROR_KINDS.map(() => this.#device.popErrorScope());
    this.#watchErrors();
    this.#settled = Promise.allSettled([this.#settled, ...errors, work]).then((results) => {
      for (const result of results) {
        const error = result.status === "rejected" ? result.reason : result.value;
        if (error) this.failure ||= `the GPU refused the work: ${error.message}`;
      }
      this.#doneTicket = ticket;
    });
    return ticket;
  }
}

/** Dawn's instance must outlive its devices, and nothing else refers to it. */
const instances = new WeakMap<GpuHost, GPU>();

/** The package as graphloop's peer or, if graphloop is installed elsewhere, the current project's. */
function locateDawn(node: NodeJS.Process): string {
  const { createRequire } = node.getBuiltinModule("node:module");
  for (const from of [import.meta.url, `${node.cwd()}/`]) {
    try {
      return node.getBuiltinModule("node:url").pathToFileURL(createRequire(from).resolve("webgpu"))
        .href;
    } catch (failure) {
      if ((failure as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw failure;
    }
  }
  throw new Error("in Node, WebGPU needs the optional package: npm install webgpu");
}

async function findWebGpu(): Promise<GPU> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  const node = globalThis.process;
  // The site's bundle leaves out what only Node needs.
  if (!import.meta.env.SSR || !node?.getBuiltinModule)
    throw new Error("this browser has no WebGPU");
  const dawn = await import(/* @vite-ignore */ /* webpackIgnore: true */ locateDawn(node));
  return dawn.create([]);
}

/** A device for one job, or the reason why there is none. */
export async function openGpu(): Promise<GpuHost | string> {
  try {
    const webGpu = await findWebGpu();
    const adapter = await webGpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) return "WebGPU found no adapter";
    const shaders = new TextDecoder().decode(
      await download(SHADER_PACK).catch(({ message }) => {
        throw new Error(`its shaders could not be loaded: ${message}`);
      }),
    );
    const requiredLimits = Object.fromEntries(
      RAISED_LIMITS.map((name) => [name, adapter.limits[name]]),
    );
    const device = await adapter.requestDevice({ requiredLimits });
    const host = new GpuHost(device, adapter.info, new Map(JSON.parse(shaders)));
    instances.set(host, webGpu);
    return host;
  } catch (failure) {
    return (failure as Error).message;
  }
}
