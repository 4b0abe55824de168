"""HTML reports, trees and plots."""
