"""What runs in the Python processes that labwright starts.

The program carries these files as text, so that a policy's environment needs no labwright. They may
import each other, and nothing else of this package.
"""
