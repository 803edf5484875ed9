"""Execute the walkthrough, so that the same inputs give the same file."""

from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient


def execute(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    # With no folders to search, the kernel is this very Python and not one that the user installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True)
    client.execute(cleanup_kc=True)
    return nbformat.writes(notebook) + "\n"
